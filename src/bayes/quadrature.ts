// Integrals over a posterior: the trapezoid rule in t, where z = mode + L·sinh t and L·Lᵀ is the inverse Hessian.

import type { Job } from "../jobs/job.ts";
import type { Family } from "../manifolds/family.ts";
import { frameIn, pointOf, type Prior } from "../manifolds/priors.ts";
import { dot, sumOver } from "../math/vectors.ts";
import type { Peak } from "./maxima.ts";

export interface Posterior {
  family: Family;
  prior: Prior;
  /** Of F, and their number. */
  means: number[];
  rows: number;
  mode: Peak;
  /** L. */
  spread: number[][];
}

export interface Node {
  t: number[];
  z: number[];
  weight: number;
  theta: number[];
  psi: number;
}

export interface Integral {
  /** The posterior mean. */
  mean: number;
  /** As shares of the mean of its size: what changes if every other node is dropped, and what lies on the outermost nodes. */
  roughness: number;
  tail: number;
}

export interface Quadrature {
  step: number;
  /** Those whose weight counts. The weights add up to 1. */
  nodes: Node[];
  /** Of 1, of each η, of each u less the mode's, and of the square of that. */
  mass: Integral;
  eta: Integral[];
  shifts: Integral[];
  squares: Integral[];
}

export const chartPointAt = ({ mode, spread }: Posterior, t: number[]): number[] => {
  const whitened = t.map(Math.sinh);
  return mode.at.map((each, a) => each + dot(spread[a], whitened));
};

const NEGLIGIBLE = 1e-17;

/** Over `half` steps each way on every axis. `half` is even. */
async function integrate(job: Job, posterior: Posterior, step: number, half: number): Promise<Quadrature> {
  const { family, prior, means, rows, mode } = posterior;
  const size = mode.at.length;
  const centre = pointOf(family, mode.at);
  const top = rows * mode.frame.logLikelihood(means) + prior.local(mode.frame, mode.at);
  const count = 1 + means.length + 2 * size;
  const [fine, coarse, sizes] = [0, 1, 2].map(() => new Float64Array(count));
  const nodes: Node[] = [];

  /** Adds a node, and returns the sizes of its terms. Nothing, if float64 cannot tell its weight. */
  function visit(index: number[], z: number[], path: number): number[] | undefined {
    const frame = frameIn(family, z);
    if (!frame) return undefined;
    const [t, logLikelihood] = [index.map((k) => k * step), frame.logLikelihood(means)];
    const weight = t.reduce(
      (product, each) => product * Math.cosh(each),
      Math.exp(rows * logLikelihood + prior.local(frame, z) + path - top),
    );
    if (!(weight < Infinity)) return undefined;
    if (weight === 0) return [];
    const shifts = pointOf(family, z).map((each, a) => each - centre[a]);
    const terms = [1, ...frame.member.eta, ...shifts, ...shifts.map((each) => each * each)].map(
      (value) => weight * value,
    );
    if (!terms.every(Number.isFinite)) return undefined;
    const isCoarse = index.every((k) => k % 2 === 0);
    terms.forEach((term, k) => {
      fine[k] += term;
      sizes[k] += Math.abs(term);
      if (isCoarse) coarse[k] += term;
    });
    if (weight > NEGLIGIBLE) nodes.push({ t, z, weight, theta: frame.theta, psi: frame.member.psi });
    return terms.map(Math.abs);
  }

  const tails = new Float64Array(count);
  const add = (sums: Float64Array, terms: ArrayLike<number>) => {
    for (let k = 0; k < terms.length; k++) sums[k] += terms[k];
  };
  /** Goes out both ways along one axis, so that the prior's path is never long. Returns the sizes of all the terms that it met. */
  async function walk(
    axis: number,
    index: number[],
    z: number[],
    path: number,
  ): Promise<ArrayLike<number> | undefined> {
    if (axis === size) return visit(index, z, path);
    await job.breathe();
    const [middle, all] = [await walk(axis + 1, index, z, path), new Float64Array(count)];
    if (!middle) return undefined;
    add(all, middle);
    for (const sign of [-1, 1]) {
      let [from, sum, outermost] = [z, path, middle];
      for (let k = 1; k <= half; k++) {
        const next = index.with(axis, sign * k);
        const to = chartPointAt(
          posterior,
          next.map((each) => each * step),
        );
        sum += prior.along?.(from, to, 1) ?? 0;
        const terms = axis + 1 === size ? visit(next, to, sum) : await walk(axis + 1, next, to, sum);
        if (terms) add(all, (outermost = terms));
        from = to;
      }
      add(tails, outermost);
    }
    return all;
  }
  await walk(0, Array<number>(size).fill(0), mode.at, 0);

  const integrals = Array.from(fine, (sum, k) => ({
    mean: sum / fine[0],
    roughness: Math.abs(sum - 2 ** size * coarse[k]) / sizes[k] || 0,
    tail: tails[k] / sizes[k] || 0,
  }));
  for (const node of nodes) node.weight /= fine[0];
  const [mass, ...rest] = integrals;
  return {
    step,
    nodes,
    mass,
    eta: rest.splice(0, means.length),
    shifts: rest.splice(0, size),
    squares: rest,
  };
}

/** By the number of parameters. Few can afford fine steps, which the intervals gain from. */
const FIRST_STEPS = [1 / 128, 1 / 16, 1 / 4, 1 / 3];

export const MAX_PARAMETERS = FIRST_STEPS.length;

/** |t| reaches 27 standard deviations at first, and at most 1,500. */
const [FIRST_REACH, MAX_REACH] = [4, 8];

/** The work that one grid may take, where a node takes this much beside its ambient family's share. */
const BUDGET = 2e8;
const NODE_COST = 200;

export const worstOf = ({ mass, eta }: Quadrature, key: "roughness" | "tail"): number =>
  Math.max(...[mass, ...eta].map((each) => each[key]));

/** Widens and refines the grid until the means of F have settled, or until that would take too long. */
export async function quadratureOf(job: Job, posterior: Posterior): Promise<Quadrature> {
  const { family, prior, mode } = posterior;
  const size = mode.at.length;
  const halfOf = (step: number, reach: number) => 2 * Math.ceil(reach / step / 2);
  const costOf = (step: number, reach: number) =>
    (2 * halfOf(step, reach) + 1) ** size * (NODE_COST + family.ambient.cost) * (prior.along ? 4 : 1);
  let [step, reach] = [FIRST_STEPS[size - 1], FIRST_REACH];
  while (step < 1 / 4 && costOf(step, reach) > BUDGET) step *= 2;
  await job.expect(10 * costOf(step, reach), "use fewer spins or fewer parameters");
  for (;;) {
    const found = await integrate(job, posterior, step, halfOf(step, reach));
    const [tail, roughness] = [worstOf(found, "tail"), worstOf(found, "roughness")];
    const isRough = roughness > Math.max(1e-7, 10 * tail) && step > FIRST_STEPS[0] / 16;
    if (tail > 1e-12 && reach < MAX_REACH && costOf(step, reach + 2) <= BUDGET) reach += 2;
    else if (isRough && costOf(step / 2, reach) <= BUDGET) step /= 2;
    else return found;
  }
}

export const averageOver = ({ nodes }: Quadrature, valueAt: (node: Node) => number): number =>
  sumOver(nodes.length, (k) => nodes[k].weight * valueAt(nodes[k]));
