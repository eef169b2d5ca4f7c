import { onCpu } from "../devices/cpu/cpu.ts";
import { Summary, type Statistics } from "../math/summary.ts";
import { Memory } from "../math/zeros.ts";
import type { ApproximationName } from "../methods/approximate/approximations.ts";
import { columnsOf, type Cell, type ObservableName, type Scores } from "../methods/score.ts";
import type { Reference } from "./spec.ts";

/** What a cell's samples came to. */
export interface Outcome {
  samples: number;
  /** Samples on which the law defines no distribution. They are in no statistic. */
  invalid: number;
  /** The method behind the true means. */
  reference: Reference;
  /** If it is `gibbs`: the sum of its error bars over Σ|η|. An Err below about a third of this is lost in its noise. */
  noise?: Statistics;
  /** The paper's Err = Σ|η − estimate| / Σ|η|, or Σ|estimate| / N in a cell whose true means are zero. */
  errors: Partial<Record<ApproximationName, Statistics>>;
  observables: Partial<Record<ObservableName, Statistics>>;
  /** Valid samples on which a method had no answer. They are not in its `errors`. */
  diverged: Partial<Record<ApproximationName, number>>;
  /** Samples on which a method ran out of steps. Its last iterate is scored, as in the paper. */
  unconverged: Partial<Record<ApproximationName, number>>;
}

/** Samples are summarised in pieces of this many, merged in order. Threads do that, since a card outruns one of them. */
const PIECE = 2 ** 20;
const PIECES_UNDER_WAY = 3;

/** Of summarising a value, in enumerated states that take as long. */
const VALUE_COST = 2;

type Column = Scores["columns"][number];

/** Columns are used again, since fresh memory takes longer to fill than to summarise. */
const spare = new Set<Column>();

function columnLike(values: Column): Column {
  const found = [...spare].find((column) => column.constructor === values.constructor);
  if (found && spare.delete(found)) return found;
  const memory = new Memory(PIECE * values.BYTES_PER_ELEMENT);
  return values instanceof Float32Array ? new Float32Array(memory) : new Float64Array(memory);
}

/** Takes a cell's scores in order, in batches of any size. */
export class Tally {
  private samples = 0;
  private invalid = 0;
  private readonly unconverged: number[];
  private readonly totals: Summary[];
  private piece: Column[] | undefined;
  private readonly underWay: Promise<Summary[]>[] = [];

  constructor(private readonly cell: Cell) {
    this.unconverged = cell.plans.map(() => 0);
    this.totals = [...columnsOf(cell), ...cell.plans].map(() => new Summary());
  }

  async add({ count, columns, invalid, unconverged }: Scores): Promise<void> {
    this.invalid += invalid;
    unconverged.forEach((more, k) => (this.unconverged[k] += more));
    for (let row = 0; row < count;) {
      const filled = this.samples % PIECE;
      const end = Math.min(count, row + PIECE - filled);
      (this.piece ??= columns.map(columnLike)).forEach((column, k) =>
        column.set(columns[k].subarray(row, end), filled),
      );
      this.samples += end - row;
      row = end;
      if (this.samples % PIECE === 0) await this.closePiece(PIECE, PIECES_UNDER_WAY);
    }
  }

  async outcome(): Promise<Outcome> {
    await this.closePiece(this.samples % PIECE, 0);
    const { samples, invalid, cell } = this;
    const { observables, plans, reference } = cell;
    const methods = plans.map(({ method }) => method);
    const statistics = this.totals.map((summary) => summary.statistics());
    const errors = statistics.slice(columnsOf(cell).length);
    return {
      samples,
      invalid,
      reference: reference?.method ?? "enumerate",
      ...(reference?.method === "gibbs" && { noise: statistics[observables.length] }),
      errors: byName(methods, errors),
      observables: byName(observables, statistics),
      diverged: byName(
        methods,
        errors.map(({ count }) => samples - invalid - count),
      ),
      unconverged: byName(methods, this.unconverged),
    };
  }

  /** Returns once no more than `most` pieces are under way. */
  private async closePiece(length: number, most: number): Promise<void> {
    if (this.piece)
      this.underWay.push(summarise(this.piece, length, VALUE_COST * this.samples * this.piece.length));
    this.piece = undefined;
    while (this.underWay.length > most)
      (await this.underWay.shift()!).forEach((summary, k) => this.totals[k].merge(summary));
  }
}

async function summarise(piece: Column[], length: number, cost: number): Promise<Summary[]> {
  const summaries: Summary[] = [];
  for await (const fields of onCpu(
    cost,
    "summarise",
    piece.map((column) => column.subarray(0, length)),
  ))
    summaries.push(Object.assign(new Summary(), fields));
  for (const column of piece) spare.add(column);
  return summaries;
}

const byName = <Value>(names: string[], values: Value[]) =>
  Object.fromEntries(names.map((name, k) => [name, values[k]]));
