// Whether a prior and a posterior exist, and where the posterior has its peak.

import { InputError } from "../errors.ts";
import { show } from "../formats/validate.ts";
import { Curvature } from "../manifolds/curvature.ts";
import { findTwist, frameIn, parallelPrior, pointOf, type Prior } from "../manifolds/priors.ts";
import { factor } from "../math/cholesky.ts";
import { symmetric } from "../math/vectors.ts";
import { maximise } from "./maxima.ts";
import type { Observations } from "./observations.ts";
import { worstOf, type Posterior, type Quadrature } from "./quadrature.ts";

/** More than this on the outermost nodes means that an integral does not converge. */
const MAX_TAIL = 1e-3;

const rounded = (u: number[]) => show(u.map((each) => Number(each.toPrecision(3))));

export function parallelPriorFor({ family, means, rows }: Observations, alpha: number): Prior {
  const start = family.chart.of(family.start);
  const twist = alpha !== 0 && findTwist(family, start);
  if (twist)
    throw new InputError(
      `there is no α-parallel prior at α = ${alpha}, because the Tchebychev form is not closed, as at ${rounded(twist.at)}: only Jeffreys's exists, at connection 0`,
    );
  const objection = family.objection?.(means, rows, alpha);
  if (objection) throw new InputError(objection);
  return parallelPrior(family, alpha, start);
}

export async function posteriorOf({ family, means, rows }: Observations, prior: Prior): Promise<Posterior> {
  const start = family.chart.of(family.start);
  // A symmetric start can be a saddle, or have no metric.
  for (const nudge of [0, 0.1, 0.5]) {
    const near = start.map((each, a) => each + nudge * Math.cos(2 * a));
    const found =
      Curvature.at(frameIn(family, near)) && (await maximise(family, means, near, { prior, rows }));
    if (!found) continue;
    const { point: mode, converged, drift } = found;
    if (drift || !converged)
      throw new InputError(
        `the posterior is improper, or has its peak at an edge: it goes on rising past ${rounded(pointOf(family, mode.at))}`,
      );
    const covariance = factor(mode.hessian)?.inverse();
    const spread = covariance && factor(symmetric(start.length, (a, b) => covariance[a][b] / rows))?.lower();
    if (spread) return { family, prior, means, rows, mode, spread };
  }
  throw new InputError(
    `no peak of the posterior was found from ${rounded(family.start)}: check that the parameters all change the distribution, and that the prior is positive there`,
  );
}

export function checkConverges(quadrature: Quadrature): void {
  if (!(quadrature.mass.tail < MAX_TAIL) || quadrature.nodes.length === 0)
    throw new InputError(
      "the posterior is improper, or nearly so: its integral goes on growing with the range. Give more rows, or a prior that falls faster",
    );
  if (!(worstOf(quadrature, "tail") < MAX_TAIL))
    throw new InputError(
      "the mixture has no finite means, and so no projection: give more rows, or a prior that falls faster",
    );
  if (worstOf(quadrature, "roughness") > 0.1)
    throw new InputError(
      "the posterior is too rough to integrate, as when it has distant peaks: narrow the family's bounds",
    );
}
