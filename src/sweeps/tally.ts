import type { ApproximationName } from "../methods/approximate/approximations.ts";
import { columnsOf, type Cell, type ObservableName, type Scores } from "../methods/score.ts";
import type { Reference } from "./spec.ts";
import { Summary, type Statistics } from "./summary.ts";

/** What a cell's samples came to. */
export interface Outcome {
  samples: number;
  /** Samples on which the law defines no distribution. They are in no statistic. */
  invalid: number;
  /** The method behind the true means. */
  reference: Reference;
  /** If it is `gibbs`: the sum of its error bars over Σ|η|. An Err below about 0.4 of this is lost in its noise. */
  noise?: Statistics;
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
    this.unconverged = cell.plans.map(() => 0);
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

  private closePiece(): void {
    this.totals.forEach((total, k) => total.merge(this.piece[k]));
    this.piece = this.freshSummaries();
  }

  private freshSummaries(): Summary[] {
    return [...columnsOf(this.cell), ...this.cell.plans].map(() => new Summary());
  }
}

const byName = <Value>(names: string[], values: Value[]) =>
  Object.fromEntries(names.map((name, k) => [name, values[k]]));
