import { Memory } from "../../math/zeros.ts";

export type Column = Float32Array | Float64Array;

/** Columns are used again, since fresh memory takes longer to fill than to read. Pages that are never written take none. */
const spare = new Set<Column>();
const MAX_SPARE = 64;

function columnLike(values: Column, length: number): Column {
  const found = [...spare].find(
    (column) => column.constructor === values.constructor && column.length === length,
  );
  if (found && spare.delete(found)) return found;
  const memory = new Memory(length * values.BYTES_PER_ELEMENT);
  return values instanceof Float32Array ? new Float32Array(memory) : new Float64Array(memory);
}

const UNDER_WAY = 3;

/** Cuts a stream of rows into chunks of one size, and works on a few of them while the next fills. */
export class Chunks<Result> {
  private open: Column[] | undefined;
  private filled = 0;
  private readonly underWay: Promise<Result>[] = [];

  /** `work` may use the columns until it has finished. `take` gets its results in order. */
  constructor(
    private readonly size: number,
    private readonly work: (columns: Column[], length: number) => Promise<Result>,
    private readonly take: (result: Result) => void = () => {},
  ) {}

  async add(columns: Column[], count: number): Promise<void> {
    const { size } = this;
    for (let row = 0; row < count;) {
      const end = Math.min(count, row + size - this.filled);
      (this.open ??= columns.map((column) => columnLike(column, size))).forEach((column, k) =>
        column.set(columns[k].subarray(row, end), this.filled),
      );
      this.filled += end - row;
      row = end;
      if (this.filled === size) await this.close(UNDER_WAY);
    }
  }

  /** Ends the open chunk, and returns once no more than `most` are under way. */
  async close(most = 0): Promise<void> {
    const { open, filled, underWay } = this;
    [this.open, this.filled] = [undefined, 0];
    if (open) {
      const result = this.work(
        open.map((column) => column.subarray(0, filled)),
        filled,
      );
      // A failure is thrown when its turn comes.
      void result.then(
        () => release(open),
        () => {},
      );
      underWay.push(result);
    }
    while (underWay.length > most) this.take(await underWay.shift()!);
  }
}

function release(columns: Column[]): void {
  for (const column of columns) spare.add(column);
  for (const oldest of spare) if (spare.size > MAX_SPARE) spare.delete(oldest);
}
