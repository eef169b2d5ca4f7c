// The peak of a likelihood, or of a posterior, in a family's chart.

import type { Family } from "../manifolds/family.ts";
import type { Frame } from "../manifolds/frame.ts";
import { frameIn, logRatio, type Prior } from "../manifolds/priors.ts";
import { newton, type Minimum } from "../math/minimise/newton.ts";
import type { Point } from "../math/minimise/point.ts";
import { dot, plus, symmetric } from "../math/vectors.ts";

export interface Peak extends Point {
  frame: Frame;
  /** Like the loss, for one row. */
  hessian: number[][];
  /** Up to a constant. */
  logPrior: number;
}

/** Short beside the distance over which the distribution changes, or the coordinate does. */
export const stepsAt = ({ metric }: Frame, z: number[]): number[] =>
  z.map((each, a) => 1e-4 * Math.min(metric[a][a] ** -0.5, 1 + Math.abs(each)));

/** The derivatives of `f` along each coordinate, by central differences. */
export const differences = (f: (z: number[]) => number, z: number[], steps: number[]): number[] =>
  steps.map((step, a) => (f(z.with(a, z[a] + step)) - f(z.with(a, z[a] - step))) / (2 * step));

/** For rows with these means of F. Nothing, if the search cannot begin. */
export async function maximise(
  family: Family,
  means: number[],
  start: number[],
  belief?: { prior: Prior; rows: number },
): Promise<Minimum<Peak> | undefined> {
  function pointAt(z: number[], from?: Peak): Peak | undefined {
    const frame = frameIn(family, z);
    if (!frame) return undefined;
    const [excess, { metric }] = [plus(frame.member.eta, means, -1), frame];
    let [loss, gradient, logPrior] = [
      -frame.logLikelihood(means),
      z.map((_, a) => dot(frame.tangent(a), excess)),
      0,
    ];
    let hessian = symmetric(z.length, (a, b) => metric[a][b] + dot(frame.bend(a, b), excess));
    if (belief) {
      // The mode only centres a quadrature, so differences are good enough for the prior.
      const { prior, rows } = belief;
      const steps = stepsAt(frame, z);
      const slopeAt = (near: number[]) =>
        differences((each) => logRatio(family, prior, z, each), near, steps);
      const bends = z.map((_, a) => differences((near) => slopeAt(near)[a], z, steps));
      logPrior = from ? from.logPrior + logRatio(family, prior, from.at, z) : 0;
      [loss, gradient] = [loss - logPrior / rows, plus(gradient, slopeAt(z), -1 / rows)];
      hessian = symmetric(z.length, (a, b) => hessian[a][b] - bends[a][b] / rows);
    }
    return [loss, ...gradient, ...hessian.flat()].every(Number.isFinite)
      ? { at: z, loss, gradient, hessian, frame, logPrior }
      : undefined;
  }
  const first = pointAt(start);
  return (
    first &&
    newton(first, {
      move: async (from, step) => pointAt(plus(from.at, step), from),
      hessianAt: ({ hessian }) => hessian,
      metricAt: ({ frame }) => frame.metric,
      unit: 1,
      lossUnit: 1,
    })
  );
}
