import { at } from "../errors.ts";
import type { Label } from "../formats/model-file.ts";
import type { Job, Provenance } from "../jobs/job.ts";
import type { ApproximationName } from "../methods/approximations.ts";
import type { Landscape } from "../methods/landscape.ts";
import { checkPeak } from "../models/law.ts";

interface Common extends Provenance {
  alpha: number;
  beta: number;
  /** As given, or as the floor resolved it. */
  offset: number;
  labels: Label[];
  /** For each spin, the probabilities of −1 and +1. */
  marginals: number[][];
  means: number[];
}

export interface ExactSolution extends Common {
  method: "enumerate";
  exact: true;
  /** The natural logarithm. */
  logZ: number;
  /** Of H = −E, without β. `min` and `max` ignore the cut-off. */
  energy: { min: number; max: number; mean: number };
  converged?: undefined;
}

export interface ApproximateSolution extends Common {
  method: ApproximationName;
  exact: false;
  /** Whether the method reached its own fixed point, which need not be near the true means. */
  converged: boolean;
  logZ?: undefined;
  energy?: undefined;
}

export type Solution = ExactSolution | ApproximateSolution;

/** One model of a batch, ready to solve. */
export interface Subject {
  landscape: Landscape;
  labels: Label[];
  place: string | undefined;
}

/** Refuses a subject whose law, by the extremes known so far, defines no distribution. */
export function checkSubject({ landscape, place }: Subject): void {
  at(place, () => checkPeak(landscape.law, landscape.peak));
}

/** The part of a solution that every method shares. */
export function describe(
  job: Job,
  { landscape, labels, place }: Subject,
  estimate: Float64Array,
  remarks: string[],
): Common {
  for (const remark of remarks) job.announce(place ? `${place}: ${remark}` : remark);
  const { alpha, beta } = landscape.law;
  const means = Array.from(estimate);
  const marginals = means.map((mean) => [(1 - mean) / 2, (1 + mean) / 2]);
  const { backend, device, seconds, warnings } = job.provenance(remarks);
  const { offset } = landscape.peak;
  return { backend, device, seconds, warnings, alpha, beta, offset, labels, marginals, means };
}
