// What a sweep records about each random sample. Twin of shaders/sweep/observe.wgsl and score.wgsl.

import { drawModel, type Ensemble } from "../models/ensemble.ts";
import type { Law } from "../models/law.ts";
import { approximationCost, approximations, type ApproximationName } from "./approximations.ts";
import type { Enumeration, Exact } from "./enumerate.ts";
import { Landscape } from "./landscape.ts";
import { approximate, problemOf } from "./approximation.ts";

/** In the order of their codes on the GPU. A thermal observable needs the weights, not just the extremes. */
export const observables = {
  logZ: { thermal: true, of: (exact: Exact) => exact.logZ },
  energy: { thermal: true, of: (exact: Exact) => exact.energy.mean },
  groundEnergy: { thermal: false, of: (exact: Exact) => exact.energy.min },
  offset: { thermal: false, of: (exact: Exact) => exact.offset },
};

export type ObservableName = keyof typeof observables;

export const OBSERVABLE_NAMES = Object.keys(observables) as ObservableName[];

/** One point of a sweep's grid. */
export interface Cell {
  ensemble: Ensemble;
  law: Law;
  methods: ApproximationName[];
  observables: ObservableName[];
}

/** Consecutive samples of a cell. */
export interface Scores {
  count: number;
  /** One column for each observable, then one of Err for each method. NaN marks a sample with no value. */
  columns: (Float32Array | Float64Array)[];
  invalid: number;
  /** For each method. */
  unconverged: number[];
}

export const needsWeights = (cell: Cell): boolean =>
  cell.methods.length > 0 || cell.observables.some((name) => observables[name].thermal);

/** Without fields the true means are zero, and Err gives way to the mean absolute error. */
export const hasZeroMeans = ({ ensemble, law }: Cell): boolean => ensemble.fieldSd === 0 || law.beta === 0;

/** The cost of one sample, in enumerated states that take as long. */
export function sampleCost({ ensemble: { n }, methods }: Cell): number {
  const setUp = 4000;
  return methods.reduce((cost, name) => cost + approximationCost(name, n), 2 ** n + setUp);
}

export const drawLandscape = ({ ensemble, law }: Cell, sample: number): Landscape =>
  new Landscape(drawModel(ensemble, sample), law);

export function emptyScores(cell: Cell, count: number): Scores {
  const columns = [...cell.observables, ...cell.methods].map(() => new Float64Array(count).fill(NaN));
  return { count, columns, invalid: 0, unconverged: cell.methods.map(() => 0) };
}

/** Runs the cell's methods on an enumerated sample, and fills in its row. */
export function score(cell: Cell, sample: number, pass: Enumeration, scores: Scores, row: number): void {
  if (!(pass.landscape.peak.bracket > 0)) {
    scores.invalid++;
    return;
  }
  const exact = pass.result();
  cell.observables.forEach((name, k) => (scores.columns[k][row] = observables[name].of(exact)));
  if (cell.methods.length === 0) return;

  const problem = problemOf(pass.landscape, cell.ensemble.seed, sample);
  const truth = hasZeroMeans(cell) ? exact.means.fill(0) : exact.means;
  const size = hasZeroMeans(cell) ? truth.length : truth.reduce((sum, mean) => sum + Math.abs(mean), 0);
  cell.methods.forEach((name, k) => {
    const { means, status } = approximate(approximations[name], problem);
    if (status === "diverged" || size === 0) return;
    if (status === "unconverged") scores.unconverged[k]++;
    const miss = truth.reduce((sum, mean, i) => sum + Math.abs(mean - means[i]), 0);
    scores.columns[cell.observables.length + k][row] = miss / size;
  });
}
