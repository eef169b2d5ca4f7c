// Where to look for other peaks: wherever a function rises along some ray from a known one.

import type { Job } from "../jobs/job.ts";
import { frameIn, type Family } from "../manifolds/family.ts";
import type { Prior } from "../manifolds/priors.ts";
import { dot, largest, norm, plus, tabled, times } from "../math/vectors.ts";

export interface Probe {
  z: number[];
  theta: number[];
  psi: number;
  /** Less any share that is known only along a path, which is too costly here. */
  logPrior: number;
}

/** From the peak outwards, with gaps where the family has no member. */
export type Ray = (Probe | undefined)[];

/** By the number of parameters: rays go through the whole points on a cube of this half-width, in these steps of asinh r. */
const FANS = [
  { half: 1, step: 1 / 16 },
  { half: 4, step: 1 / 6 },
  { half: 2, step: 1 / 4 },
  { half: 2, step: 1 / 4 },
];

/** In one row's standard deviations, since more rows narrow the peaks but do not move them. */
const REACH = 1e6;

function directions(size: number, half: number): number[][] {
  const side = 2 * half + 1;
  return tabled(side ** size, (k) => tabled(size, (a) => (Math.floor(k / side ** a) % side) - half))
    .filter((point) => largest(point) === half)
    .map((point) => times(point, 1 / norm(point)));
}

/** `spread` turns standard deviations into steps in the chart. */
export async function raysFrom(
  job: Job,
  { family, prior, rows }: { family: Family; prior: Prior; rows: number },
  { at, spread }: { at: number[]; spread: number[][] },
): Promise<Ray[]> {
  const { half, step } = FANS[at.length - 1];
  const rays: Ray[] = [];
  for (const direction of directions(at.length, half)) {
    await job.breathe();
    const unit = spread.map((row) => dot(row, direction));
    rays.push(
      tabled(Math.asinh(REACH * Math.sqrt(rows)) / step, (k) => {
        const z = plus(at, unit, Math.sinh(k * step));
        const frame = frameIn(family, z);
        return frame && { z, theta: frame.theta, psi: frame.member.psi, logPrior: prior.local(frame, z) };
      }),
    );
  }
  return rays;
}

/** Whether one row's log-likelihood is above another by more than rounding. */
export const exceeds = (score: number, other: number): boolean =>
  score - other > 1e-10 * Math.max(Math.abs(score), 1);

/** Where the likelihood of these means, times the prior to the power `weight`, stops rising. */
export const crestsOf = (rays: Ray[], means: number[], weight = 0): number[][] =>
  rays.flatMap((ray) => {
    const scores = ray
      .map((probe) =>
        probe ? dot(probe.theta, means) - probe.psi + (weight && weight * probe.logPrior) : NaN,
      )
      .map((score) => (Number.isFinite(score) ? score : -Infinity));
    const rises = (k: number) => exceeds(scores[k], scores[k - 1]);
    return ray.flatMap((probe, k) => (rises(k) && !rises(k + 1) ? [probe!.z] : []));
  });
