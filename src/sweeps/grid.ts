// The grid of cells that a spec spans, and what is done in each.

import { InputError } from "../errors.ts";
import { planOf, type Plan } from "../methods/approximate/approximations.ts";
import { MIN_SWEEPS } from "../methods/approximate/pool.ts";
import { problemOf, type Problem } from "../methods/approximate/problem.ts";
import { QUICK_SEARCH } from "../methods/approximate/search.ts";
import { MAX_ENUMERATED_SPINS } from "../methods/enumerate/spins.ts";
import type { Cell } from "../methods/score.ts";
import { drawSetting } from "../methods/truth.ts";
import type { Ensemble } from "../models/ensemble.ts";
import { lawOf, type Law } from "../models/law.ts";
import type { ResolvedSpec } from "./spec.ts";

const MAX_CELLS = 100_000;

/** A sample of this size takes the largest card minutes. */
const MAX_ENUMERATED_BY_DEFAULT = 48;

const REFERENCE_SWEEPS = 4096;

/** Added to a method's purpose when it is the reference, so that it can be scored against itself. */
const AS_REFERENCE = 16;

/** A cell's place in the grid. `q` is there when the spec used it. */
export interface Axes {
  n: number;
  alpha: number;
  q?: number;
  beta: number;
  mu: number;
  variance: number;
}

export interface Point {
  axes: Axes;
  ensemble: Ensemble;
  law: Law;
}

/** The points, with the last of n, α, β, μ and variance running fastest. */
export function gridOf(spec: ResolvedSpec): Point[] {
  const { floor, offset, fieldSd, seed } = spec;
  const indices = spec.q?.map((q) => ({ q })) ?? spec.alpha!.map((alpha) => ({ alpha }));
  const size = [spec.n, indices, spec.beta, spec.mu, spec.variance].reduce(
    (product, list) => product * list.length,
    1,
  );
  if (size > MAX_CELLS)
    throw new InputError(`the sweep has ${size} cells, but the limit is ${MAX_CELLS}: shorten an axis`);

  const laws = indices.flatMap((index) =>
    spec.beta.map((beta) => ({ index, law: lawOf({ ...index, beta, floor, offset }) })),
  );
  const couplings = spec.mu.flatMap((mu) => spec.variance.map((variance) => ({ mu, variance })));
  return spec.n.flatMap((n) =>
    laws.flatMap(({ index, law }) =>
      couplings.map(({ mu, variance }) => {
        const divisor = spec.scaled ? n : 1;
        const ensemble = { n, mu: mu / divisor, sd: Math.sqrt(variance / divisor), fieldSd, seed };
        return {
          axes: { n, alpha: law.alpha, ...index, beta: law.beta, mu, variance },
          ensemble,
          law,
        };
      }),
    ),
  );
}

export function cellAt(spec: ResolvedSpec, { ensemble, law }: Point): Cell {
  const { n, seed } = ensemble;
  // All the samples of a cell get the replicas that its first one calls for.
  let first: Problem | undefined;
  const typical = () => (first ??= problemOf(drawSetting({ ensemble, law }, 0, QUICK_SEARCH), seed, 0));
  const plans = spec.methods.map((method) => planOf(method, spec, n, typical));
  return { ensemble, law, plans, reference: referenceFor(spec, n, typical), observables: spec.observables };
}

function referenceFor(spec: ResolvedSpec, n: number, typical: () => Problem): Plan | undefined {
  const { reference = n <= MAX_ENUMERATED_BY_DEFAULT ? "enumerate" : "gibbs", referenceSteps } = spec;
  if (reference === "enumerate" && n > MAX_ENUMERATED_SPINS)
    throw new InputError(
      `n is ${n}, but enumeration stops at ${MAX_ENUMERATED_SPINS} spins: choose the reference gibbs`,
    );
  if (reference === "enumerate") return undefined;
  if (reference === "gibbs" && referenceSteps! < MIN_SWEEPS)
    throw new InputError(`referenceSteps is ${referenceSteps}, but gibbs needs at least ${MIN_SWEEPS}`);
  const steps = referenceSteps ?? (reference === "gibbs" ? REFERENCE_SWEEPS : undefined);
  const plan = planOf(reference, { steps }, n, typical);
  return { ...plan, purpose: plan.purpose + AS_REFERENCE };
}
