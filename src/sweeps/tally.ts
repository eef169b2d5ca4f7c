import type { ApproximationName } from "../methods/approximations.ts";
import type { Cell, ObservableName, Scores } from "../methods/score.ts";
import { Summary, type Statistics } from "./summary.ts";

/** What a cell's samples came to. */
export interface Outcome {
  samples: number;
  /** Samples on which the law defines no distribution. They are in no statistic. */
  invalid: number;
  /** The method behind the true means. */
  reference: "enumerate";
  /** The paper's Err = Σ|η − estimate| / Σ|η|, or Σ|estimate| / N in a cell whose true means are zero. */
  errors: Partial<Record<ApproximationName, Statistics>>;
  observables: Partial<Record<ObservableName, Statistics>>;
  /** Valid samples on which a method had no answer. They are not in its `errors`. */
  diverged: Partial<Record<ApproximationName, number>>;
  /** Samples on which a method ran out of steps. Its last iterate is scored, as in the paper. */
  unconverged: Partial<Record<ApproximationName, number>>;
}

/** Samples are summarised in pieces of this many, merged in order, which keeps every running sum short. */
const PIECE = 2 ** 24;

/** Takes a cell's scores in order, in batches of any size. */
export class Tally {
  private samples = 0;
  private invalid = 0;
  private readonly unconverged: number[];
  private readonly totals: Summary[];
  private piece: Summary[];

  constructor(private readonly cell: Cell) {
    this.unconverged = cell.methods.map(() => 0);
    this.totals = this.freshSummaries();
    this.piece = this.freshSummaries();
  }

  add({ count, columns, invalid, unconverged }: Scores): void {
    this.invalid += invalid;
    unconverged.forEach((more, k) => (this.unconverged[k] += more));
    for (let row = 0; row < count;) {
      const end = Math.min(count, row + PIECE - (this.samples % PIECE));
      this.piece.forEach((summary, k) => summary.add(columns[k].subarray(row, end)));
      this.samples += end - row;
      row = end;
      if (this.samples % PIECE === 0) this.closePiece();
    }
  }

  outcome(): Outcome {
    this.closePiece();
    const {
      samples,
      invalid,
      cell: { methods, observables },
    } = this;
    const statistics = this.totals.map((summary) => summary.statistics());
    const errors = statistics.slice(observables.length);
    return {
      samples,
      invalid,
      reference: "enumerate",
      errors: byName(methods, errors),
      observables: byName(observables, statistics),
      diverged: byName(
        methods,
        errors.map(({ count }) => samples - invalid - count),
      ),
      unconverged: byName(methods, this.unconverged),
    };
  }

  private closePiece(): void {
    this.totals.forEach((total, k) => total.merge(this.piece[k]));
    this.piece = this.freshSummaries();
  }

  private freshSummaries(): Summary[] {
    return [...this.cell.observables, ...this.cell.methods].map(() => new Summary());
  }
}

const byName = <Value>(names: string[], values: Value[]) =>
  Object.fromEntries(names.map((name, k) => [name, values[k]]));
