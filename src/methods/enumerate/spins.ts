// Exact sums over all 2^N states of a spin model, cut into blocks that any device can add up.

import { zeros } from "../../math/zeros.ts";
import { condition, pairIndex, spinOfIndex, type SpinModel } from "../../models/spin-model.ts";
import { clamp, type Averages } from "../exact.ts";
import { Pass, addTotals, noTotals, type Totals, type Weighing } from "./pass.ts";
import type { SpinTerrain } from "./terrain.ts";

/** Beyond this a block's index would outgrow float64, and the work would outlast any machine. */
export const MAX_ENUMERATED_SPINS = 64;

/** A pass that looks only for extremes skips most states, and costs about this share of a weighted one. */
export const PROOF_SHARE = 1 / 8;

/** The states that share their last spins. */
export interface Block extends Weighing {
  /** Heights, measured from the weight's origin. */
  model: SpinModel;
  /** Whether `pairs` are wanted. */
  paired: boolean;
  /** Whether `highs` are wanted, in place of an exact `high`. */
  surveyed?: boolean;
}

export interface Moments {
  total: number;
  /** Σ w·x_i. */
  moments: ArrayLike<number>;
  /** Σ w·x_i·x_j, in the order of `pairIndex`, or nothing. */
  pairs: ArrayLike<number>;
}

export interface BlockSum extends Totals, Moments {
  moments: Float64Array;
  pairs: Float64Array;
  /** The `high` of each of the block's equal parts, to float32's precision. */
  highs?: number[];
}

const NO_PAIRS = new Float64Array(0);
const heldSpins = new Float64Array(MAX_ENUMERATED_SPINS);

export const emptySum = (n: number, paired: boolean, low: number, high: number): BlockSum =>
  Object.assign(noTotals(low, high), {
    moments: zeros(n),
    pairs: paired ? zeros(pairIndex(n, 0)) : NO_PAIRS,
  });

/** Adds the moments of the first `free` spins to those of all, with the rest held at the bits of `held`. */
export function addMoments(
  sum: BlockSum,
  { total, moments, pairs }: Moments,
  free: number,
  held: number,
): void {
  const n = sum.moments.length;
  const paired = sum.pairs.length > 0;
  for (let i = 0; i < free; i++) sum.moments[i] += moments[i];
  if (paired) for (let k = 0, end = pairIndex(free, 0); k < end; k++) sum.pairs[k] += pairs[k];
  for (let i = free; i < n; i++) {
    const spin = (heldSpins[i] = spinOfIndex(held, i - free));
    sum.moments[i] += spin * total;
    if (!paired) continue;
    const first = pairIndex(i, 0);
    for (let j = 0; j < free; j++) sum.pairs[first + j] += spin * moments[j];
    for (let j = free; j < i; j++) sum.pairs[first + j] += spin * heldSpins[j] * total;
  }
}

/** The models of a terrain's blocks in order, with heights measured from `origin`. */
export function* cut({ heights }: SpinTerrain, origin: number, maxSpins: number): Generator<SpinModel> {
  const whole = { ...heights, constant: -origin };
  const free = Math.min(whole.n, maxSpins);
  for (let held = 0; held < 2 ** (whole.n - free); held++) yield condition(whole, free, held);
}

/** Hand out `blocks()`, `add` their sums in the same order, then `settle`. */
export class SpinPass extends Pass<SpinTerrain> {
  private readonly paired = this.aim?.scopes?.some((scope) => scope.length > 1) ?? false;
  private readonly spins = emptySum(this.landscape.terrain.model.n, this.paired, 0, 0);
  private added = 0;

  *blocks(maxSpins: number): Generator<Block> {
    const { weight, delicate, thermal } = this.weighing;
    const { paired, sum } = this;
    for (const model of cut(this.landscape.terrain, this.origin, maxSpins))
      yield { model, weight, delicate, thermal, paired, low: sum.low, high: sum.high };
  }

  /** Returns whether that was the last block. */
  add(block: BlockSum): boolean {
    const free = block.moments.length;
    addTotals(this.sum, block);
    addMoments(this.spins, block, free, this.added);
    return ++this.added === 2 ** (this.spins.moments.length - free);
  }

  /** The rest is for a weighted pass that settled on a valid peak. */
  means(): Float64Array {
    const means = zeros(this.spins.moments.length);
    for (let i = 0; i < means.length; i++) means[i] = clamp(this.spins.moments[i] / this.sum.total, -1, 1);
    return means;
  }

  averages(): Averages {
    const means = this.means();
    const tableOver = ([i, j]: number[]): number[] => {
      if (j === undefined) return i === undefined ? [1] : spinMarginal(means[i]);
      const pair = this.spins.pairs[pairIndex(Math.max(i, j), Math.min(i, j))] / this.sum.total;
      return [-1, 1].flatMap((x) =>
        [-1, 1].map((y) => clamp((1 + x * means[i] + y * means[j] + x * y * pair) / 4, 0, 1)),
      );
    };
    return Object.assign(this.scalars(), {
      marginals: spinMarginals(means),
      joints: this.aim?.scopes?.map(tableOver) ?? [],
    });
  }
}

const spinMarginal = (mean: number): number[] => [(1 - mean) / 2, (1 + mean) / 2];

export function spinMarginals(means: Float64Array): number[][] {
  const marginals = Array<number[]>(means.length);
  for (let i = 0; i < means.length; i++) marginals[i] = spinMarginal(means[i]);
  return marginals;
}
