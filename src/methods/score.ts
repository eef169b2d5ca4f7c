// What a sweep records about each random sample. Twin of shaders/sweep/observe.wgsl and score.wgsl.

import type { Ensemble } from "../models/ensemble.ts";
import type { Law } from "../models/law.ts";
import { approximate, approximationCost, type Plan } from "./approximate/approximations.ts";
import type { Problem } from "./approximate/problem.ts";
import { FULL_SEARCH, QUICK_SEARCH, restsOnExtremes, type Effort } from "./approximate/search.ts";

/** What a valid sample is known to be like. A number that the reference cannot give is NaN. */
export interface Truth {
  problem(): Problem;
  means(): Float64Array;
  logZ(): number;
  energy(): number;
  groundEnergy: number;
  offset: number;
  /** The sum of the means' error bars. */
  uncertainty: number;
}

const sumOf = (means: Float64Array, term: (mean: number, i: number) => number) =>
  means.reduce((sum, mean, i) => sum + term(mean, i), 0);

/** The denominator of Err. */
const sizeOf = (cell: Cell, means: Float64Array) =>
  hasZeroMeans(cell) ? means.length : sumOf(means, Math.abs);

/** In the order of their codes on the GPU, with what each needs beyond the extremes of the energy. */
const columns = {
  logZ: { needs: "weights", of: (truth) => truth.logZ() },
  energy: { needs: "weights", of: (truth) => truth.energy() },
  groundEnergy: { of: (truth) => truth.groundEnergy },
  offset: { of: (truth) => truth.offset },
  m: { needs: "means", of: (_, means) => sumOf(means, (mean) => mean) / means.length },
  qEA: { needs: "means", of: (_, means) => sumOf(means, (mean) => mean * mean) / means.length },
  noise: {
    needs: "means",
    of: (truth, means, cell) => (hasZeroMeans(cell) ? 0 : truth.uncertainty / sizeOf(cell, means)),
  },
} satisfies Record<string, Column>;

interface Column {
  needs?: "weights" | "means";
  of(truth: Truth, means: Float64Array, cell: Cell): number;
}

export type ColumnName = keyof typeof columns;
export type ObservableName = Exclude<ColumnName, "noise">;

export const COLUMN_NAMES = Object.keys(columns) as ColumnName[];
export const OBSERVABLE_NAMES = COLUMN_NAMES.filter((name) => name !== "noise");

/** One point of a sweep's grid. */
export interface Cell {
  ensemble: Ensemble;
  law: Law;
  /** The method behind the true means, if not enumeration. */
  reference: Plan | undefined;
  /** The methods to score. */
  plans: Plan[];
  observables: ObservableName[];
}

/** The observables, and the noise of a reference that is sampled. */
export const columnsOf = ({ observables, reference }: Cell): ColumnName[] =>
  reference?.method === "gibbs" ? [...observables, "noise"] : observables;

export const isKnown = ({ reference }: Pick<Cell, "reference">, name: ColumnName): boolean =>
  !reference || (name !== "logZ" && (name !== "energy" || reference.method === "gibbs"));

/** Consecutive samples of a cell. */
export interface Scores {
  count: number;
  /** The cell's columns, then one of Err for each method. NaN marks a sample with no value. */
  columns: (Float32Array | Float64Array)[];
  invalid: number;
  /** For each method. */
  unconverged: number[];
}

const needOf = (name: ColumnName) => (columns[name] as Column).needs;

export const needsMeans = (cell: Cell): boolean =>
  cell.plans.length > 0 || (needsTruth(cell) && columnsOf(cell).some((name) => needOf(name) === "means"));

/** Whether the extremes of the energy are not enough. */
export const needsTruth = (cell: Cell): boolean =>
  cell.plans.length > 0 || cell.observables.some((name) => needOf(name) && isKnown(cell, name));

/** Without fields the true means are zero, and Err gives way to the mean absolute error. */
export const hasZeroMeans = ({ ensemble, law }: Cell): boolean => ensemble.fieldSd === 0 || law.beta === 0;

export const restsOnSearch = ({ reference, law, observables }: Cell): boolean =>
  reference !== undefined && (restsOnExtremes(law, 0) || observables.includes("groundEnergy"));

export const searchEffort = (cell: Cell): Effort => (restsOnSearch(cell) ? FULL_SEARCH : QUICK_SEARCH);

/** The cost of one sample, in enumerated states that take as long. */
export function sampleCost(cell: Cell): number {
  const { ensemble, reference, plans } = cell;
  const { n } = ensemble;
  const setUp = 4000;
  const { runs, steps } = searchEffort(cell);
  const ofTruth = reference
    ? 10 * n * n + runs * steps * n * (10 + n / 16) + (needsTruth(cell) ? approximationCost(reference, n) : 0)
    : 2 ** n;
  return plans.reduce((cost, plan) => cost + approximationCost(plan, n), ofTruth + setUp);
}

export function emptyScores(cell: Cell, count: number): Scores {
  const all = [...columnsOf(cell), ...cell.plans].map(() => new Float64Array(count).fill(NaN));
  return { count, columns: all, invalid: 0, unconverged: cell.plans.map(() => 0) };
}

const NO_MEANS = new Float64Array(0);

/** Runs the cell's methods on a sample, and fills in its row. */
export function score(cell: Cell, truth: Truth | undefined, scores: Scores, row: number): void {
  if (!truth) {
    scores.invalid++;
    return;
  }
  const means = needsMeans(cell) ? truth.means() : NO_MEANS;
  if (hasZeroMeans(cell)) means.fill(0);
  const names = columnsOf(cell);
  names.forEach((name, k) => (scores.columns[k][row] = columns[name].of(truth, means, cell)));
  if (cell.plans.length === 0) return;

  const [problem, size] = [truth.problem(), sizeOf(cell, means)];
  cell.plans.forEach((plan, k) => {
    const { values, status } = approximate({ plan, problem });
    if (status === "diverged" || size === 0) return;
    if (status === "unconverged") scores.unconverged[k]++;
    scores.columns[names.length + k][row] = sumOf(means, (mean, i) => Math.abs(mean - values[i])) / size;
  });
}
