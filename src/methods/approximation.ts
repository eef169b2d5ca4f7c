// The contract of an approximate method, and the one loop that runs them all.

import { zeros } from "../math/zeros.ts";
import { mapTerms } from "../models/spin-model.ts";
import type { Landscape } from "./enumerate/landscape.ts";
import type { SpinTerrain } from "./enumerate/terrain.ts";
import { arrays, load, residual, type Problem } from "./mean-field.ts";

export function problemOf(
  { terrain: { model, best }, law, peak }: Landscape<SpinTerrain>,
  seed: number,
  sample: number,
): Problem {
  const { r, beta } = law;
  const base = 1 + r * (peak.offset + beta * model.constant);
  return {
    model: beta === 1 && model.constant === 0 ? model : mapTerms(model, (term) => beta * term),
    r,
    base,
    best,
    seed,
    sample,
  };
}

/** A method is a number of independent runs, of which the one with the lowest score is kept. */
export interface Approximation {
  runs: number;
  /** The purpose of its random stream: unique, from 16 up, and never changed. */
  purpose: number;
  /** Passes over the couplings in all the runs together, roughly. */
  passes: number;
  /** Leaves its answer in the mean field's `eta` and `m`. Returns its score: Infinity outside the support. */
  run(run: number): number;
}

export interface Estimate {
  means: Float64Array;
  /** When every run has diverged, that is, ended outside the support, `means` is the best state known. */
  status: (typeof STATUSES)[number];
}

/** In the order of their codes on the GPU. */
export const STATUSES = ["converged", "unconverged", "diverged"] as const;

/** An answer has converged when one more update would move no mean by more than this. */
export const CONVERGED = 1e-4;

/** Twin of shaders/methods/approximate.wgsl. */
export function approximate(method: Approximation, problem: Problem): Estimate {
  load(problem, method.purpose);
  const means = zeros(problem.model.n);
  means.set(problem.best);
  let status: Estimate["status"] = "diverged";
  let lowest = Infinity;
  for (let run = 0; run < method.runs; run++) {
    const score = method.run(run);
    if (!(score < lowest)) continue;
    lowest = score;
    for (let i = 0; i < means.length; i++) means[i] = arrays.eta[i];
    status = residual() <= CONVERGED ? "converged" : "unconverged";
  }
  return { means, status };
}
