// The maximum-likelihood estimate, and its first-order correction.

import { Curvature } from "../manifolds/curvature.ts";
import type { Family } from "../manifolds/family.ts";
import { Frame } from "../manifolds/frame.ts";
import { pointOf, type LogDensity } from "../manifolds/priors.ts";
import type { Minimum } from "../math/minimise/newton.ts";
import { dot, largest, plus, sumOver, times } from "../math/vectors.ts";
import { differences, stepsAt, type Peak } from "./maxima.ts";
import type { Observations } from "./observations.ts";
import type { Quadrature } from "./quadrature.ts";

/** Where to begin a search, so as to find the highest peak. The likeliest node itself can be so far out that all is flat. */
export function nearPeak({ nodes }: Quadrature, means: number[]): number[] {
  const scores = nodes.map(({ theta, psi, weight }) => (weight > 1e-9 ? dot(theta, means) - psi : -Infinity));
  const best = scores.reduce((most, score) => Math.max(most, score));
  return nodes
    .filter((_, k) => scores[k] >= best - 1e-4)
    .reduce((heaviest, node) => (node.weight > heaviest.weight ? node : heaviest)).z;
}

/** Where a search that runs off in the chart ends up, if that is on the domain's edge. */
export function limitOf(family: Family, { point: { at }, drift }: Minimum<Peak>): number[] | null {
  const [near, far] = [20, 40].map((length) => pointOf(family, plus(at, drift!, length / largest(drift!))));
  return largest(plus(near, far, -1)) < 1e-9 ? far.map((each) => Number(each.toFixed(9)) + 0) : null;
}

/** û + g⁻¹(∂ log ρ − Γ^(1)_ab^b)/n, which for an α-parallel prior is û + (1 − α)/(2n)·♯τ. */
export function firstOrderAt(
  { family, rows }: Observations,
  mle: number[],
  prior: number | LogDensity,
): number[] | null {
  const frame = Frame.at(family.ambient, family.theta, mle);
  const curvature = Curvature.at(frame);
  if (!frame || !curvature) return null;
  const traces = curvature.upper(1).map((matrix) => sumOver(mle.length, (b) => matrix[b][b]));
  const push =
    typeof prior === "number"
      ? times(frame.tau, (1 - prior) / 2)
      : plus(differences(prior, mle, times(stepsAt(frame, mle), 0.01)), traces, -1);
  return plus(mle, curvature.raise(push), 1 / rows);
}
