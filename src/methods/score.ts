// What a sweep records about each random sample. Twin of shaders/sweep/observe.wgsl and score.wgsl.

import { drawModel, type Ensemble } from "../models/ensemble.ts";
import type { Law } from "../models/law.ts";
import { approximationCost, approximations, type ApproximationName } from "./approximations.ts";
import { spinLandscape, type Landscape } from "./enumerate/landscape.ts";
import type { Aim } from "./enumerate/pass.ts";
import type { SpinPass } from "./enumerate/spins.ts";
import type { SpinTerrain } from "./enumerate/terrain.ts";
import { meanEnergy } from "./exact.ts";
import { approximate, problemOf } from "./approximation.ts";

/** In the order of their codes on the GPU. A thermal observable needs the weights, not just the extremes. */
export const observables = {
  logZ: { thermal: true, of: (pass: SpinPass) => pass.landscape.peak.logWeight + pass.scalars().logTotal },
  energy: {
    thermal: true,
    of: (pass: SpinPass) =>
      meanEnergy(pass.landscape.law, pass.landscape.terrain.extremes, pass.scalars().drop),
  },
  groundEnergy: { thermal: false, of: (pass: SpinPass) => pass.landscape.terrain.extremes.min },
  offset: { thermal: false, of: (pass: SpinPass) => pass.landscape.peak.offset },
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

export const aimOf = (cell: Cell): Aim | undefined => (needsWeights(cell) ? {} : undefined);

/** Without fields the true means are zero, and Err gives way to the mean absolute error. */
export const hasZeroMeans = ({ ensemble, law }: Cell): boolean => ensemble.fieldSd === 0 || law.beta === 0;

/** The cost of one sample, in enumerated states that take as long. */
export function sampleCost({ ensemble: { n }, methods }: Cell): number {
  const setUp = 4000;
  return methods.reduce((cost, name) => cost + approximationCost(name, n), 2 ** n + setUp);
}

export const drawLandscape = ({ ensemble, law }: Cell, sample: number): Landscape<SpinTerrain> =>
  spinLandscape(drawModel(ensemble, sample), law);

export function emptyScores(cell: Cell, count: number): Scores {
  const columns = [...cell.observables, ...cell.methods].map(() => new Float64Array(count).fill(NaN));
  return { count, columns, invalid: 0, unconverged: cell.methods.map(() => 0) };
}

/** Runs the cell's methods on an enumerated sample, and fills in its row. */
export function score(cell: Cell, sample: number, pass: SpinPass, scores: Scores, row: number): void {
  if (!pass.landscape.isValid) {
    scores.invalid++;
    return;
  }
  cell.observables.forEach((name, k) => (scores.columns[k][row] = observables[name].of(pass)));
  if (cell.methods.length === 0) return;

  const problem = problemOf(pass.landscape, cell.ensemble.seed, sample);
  const truth = hasZeroMeans(cell) ? pass.means().fill(0) : pass.means();
  const size = hasZeroMeans(cell) ? truth.length : truth.reduce((sum, mean) => sum + Math.abs(mean), 0);
  cell.methods.forEach((name, k) => {
    const { means, status } = approximate(approximations[name], problem);
    if (status === "diverged" || size === 0) return;
    if (status === "unconverged") scores.unconverged[k]++;
    const miss = truth.reduce((sum, mean, i) => sum + Math.abs(mean - means[i]), 0);
    scores.columns[cell.observables.length + k][row] = miss / size;
  });
}
