// One peak's share of a posterior, by the trapezoid rule in t, where z = peak + L·sinh t.

import type { Job } from "../jobs/job.ts";
import { frameIn, pointOf } from "../manifolds/family.ts";
import { dot, largest, sumOver } from "../math/vectors.ts";
import { remoteness, type Peak, type Posterior } from "./posterior.ts";

export interface Node {
  /** t, in steps. */
  index: number[];
  u: number[];
  weight: number;
  theta: number[];
  psi: number;
}

export interface Grid {
  peak: Peak;
  /** It goes `half` steps each way on every axis. */
  step: number;
  half: number;
  /** Those whose weight counts. */
  nodes: Node[];
  /**
   * Weighted sums of 1, of each η, of each u less the first peak's, and of the square of that: over all nodes and over every
   * other. Then those of their sizes, over all nodes and over the outermost.
   */
  fine: Float64Array;
  coarse: Float64Array;
  sizes: Float64Array;
  tails: Float64Array;
}

export function chartPointAt({ at, spread }: Peak, index: number[], step: number): number[] {
  const whitened = index.map((k) => Math.sinh(k * step));
  return at.map((each, a) => each + dot(spread[a], whitened));
}

const NEGLIGIBLE = 1e-17;

/** With fewer, a share reaches peaks that its grid is too coarse for. With more, it ends too abruptly for that grid. */
const DEGREES = 16;

/** Peaks share each point in proportion to bells of Student's shape. The shares add up to 1, so their fit affects only the speed. */
function shareOf(peak: Peak, peaks: Peak[], z: number[]): number {
  if (peaks.length === 1) return 1;
  const bell = (each: Peak) => each.height - (DEGREES / 2) * Math.log1p(remoteness(each, z) / DEGREES);
  const own = bell(peak);
  return 1 / sumOver(peaks.length, (k) => Math.exp(bell(peaks[k]) - own));
}

function add(sums: Float64Array, terms: ArrayLike<number>): void {
  for (let k = 0; k < terms.length; k++) sums[k] += terms[k];
}

/** `half` is even. */
export async function gridAround(
  job: Job,
  { family, prior, means, rows, peaks }: Posterior,
  peak: Peak,
  step: number,
  half: number,
): Promise<Grid> {
  const size = peak.at.length;
  const centre = pointOf(family, peaks[0].at);
  const logScale = peak.logMass - peak.height - peaks[0].logMass;
  const count = 1 + means.length + 2 * size;
  const [fine, coarse, sizes, tails] = [0, 1, 2, 3].map(() => new Float64Array(count));
  const nodes: Node[] = [];

  /** Adds a node, and returns the sizes of its terms. Nothing, if float64 cannot tell its weight. */
  function visit(index: number[], z: number[], path: number): number[] | undefined {
    const frame = frameIn(family, z);
    if (!frame) return undefined;
    const density = Math.exp(rows * frame.logLikelihood(means) + prior.local(frame, z) + path + logScale);
    if (density === 0) return [];
    const weight = index.reduce(
      (product, k) => product * Math.cosh(k * step),
      density * shareOf(peak, peaks, z),
    );
    const u = pointOf(family, z);
    const shifts = u.map((each, a) => each - centre[a]);
    const values = [1, ...frame.member.eta, ...shifts, ...shifts.map((each) => each * each)];
    if (!Number.isFinite(weight * largest(values))) return undefined;
    const isCoarse = index.every((k) => k % 2 === 0);
    for (let k = 0; k < count; k++) {
      const term = weight * values[k];
      fine[k] += term;
      if (isCoarse) coarse[k] += term;
      sizes[k] += values[k] = Math.abs(term);
    }
    if (weight > NEGLIGIBLE) nodes.push({ index, u, weight, theta: frame.theta, psi: frame.member.psi });
    return values;
  }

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
        const to = chartPointAt(peak, next, step);
        sum += prior.along?.(from, to, 1) ?? 0;
        const terms = axis + 1 === size ? visit(next, to, sum) : await walk(axis + 1, next, to, sum);
        if (terms) add(all, (outermost = terms));
        from = to;
      }
      add(tails, outermost);
    }
    return all;
  }
  await walk(0, Array<number>(size).fill(0), peak.at, peak.path);
  return { peak, step, half, nodes, fine, coarse, sizes, tails };
}
