// Exact sums over all 2^N states, cut into blocks that any device can add up.
//
// The weights need the extremes of the energy, which would take a pass of their own. So a search
// supplies them, the one pass checks them as it goes, and it is repeated only if the search was wrong.

import { zeros } from "../math/zeros.ts";
import { condition, spinOfIndex, type SpinModel } from "../models/spin-model.ts";
import type { Weight } from "../models/weight.ts";
import type { Landscape } from "./landscape.ts";

/** Beyond this a block's index would outgrow float64, and the work would outlast any machine. */
export const MAX_ENUMERATED_SPINS = 64;

/** Up to this sensitivity, float32 energies keep the means well within 1e-5. */
const FLOAT32_SENSITIVITY = 64;

/** The states that share their last spins. */
export interface Block {
  /** Heights, measured from the weight's origin. */
  model: SpinModel;
  /** Absent when only the extremes are wanted. */
  weight: Weight | undefined;
  /** Whether float32 energies are too coarse for this weight. */
  delicate: boolean;
  /** The extreme heights known so far. */
  low: number;
  high: number;
}

export interface BlockSum {
  /** Σ w, Σ w·height and Σ w·x_i. */
  total: number;
  height: number;
  moments: Float64Array;
  /** The block's `low` and `high`, or the exact heights of states that pass them. */
  low: number;
  high: number;
}

export interface Exact {
  offset: number;
  logZ: number;
  means: Float64Array;
  /** Of H = −E, without β. */
  energy: { min: number; max: number; mean: number };
}

/** One pass over a landscape: hand out `blocks()`, `add` their sums in the same order, then `settle`. */
export class Enumeration {
  readonly weight: Weight | undefined;
  readonly delicate: boolean;
  private readonly origin: number;
  private readonly sum: BlockSum;
  private added = 0;

  /** Without `weighted`, the pass only proves the extremes. */
  constructor(
    readonly landscape: Landscape,
    weighted: boolean,
  ) {
    const valid = weighted && landscape.peak.bracket > 0;
    const { weight, origin } = valid ? landscape.weight() : { weight: undefined, origin: landscape.top };
    this.weight = weight;
    this.origin = origin;
    this.delicate = !(landscape.peak.bracket > 0 && landscape.sensitivity <= FLOAT32_SENSITIVITY);
    const moments = zeros(landscape.model.n);
    this.sum = { total: 0, height: 0, moments, low: landscape.bottom - origin, high: landscape.top - origin };
  }

  *blocks(maxSpins: number): Generator<Block> {
    const whole = { ...this.landscape.heights, constant: -this.origin };
    const free = Math.min(whole.n, maxSpins);
    const { weight, delicate, sum } = this;
    for (let held = 0; held < 2 ** (whole.n - free); held++) {
      yield { model: condition(whole, free, held), weight, delicate, low: sum.low, high: sum.high };
    }
  }

  /** Returns whether that was the last block. */
  add({ total, height, moments, low, high }: BlockSum): boolean {
    const { sum } = this;
    const free = moments.length;
    const n = sum.moments.length;
    sum.total += total;
    sum.height += height;
    sum.low = Math.min(sum.low, low);
    sum.high = Math.max(sum.high, high);
    for (let i = 0; i < free; i++) sum.moments[i] += moments[i];
    for (let i = free; i < n; i++) sum.moments[i] += spinOfIndex(this.added, i - free) * total;
    return ++this.added === 2 ** (n - free);
  }

  /** Records the extremes in the landscape. Returns false if they moved, which voids this pass. */
  settle(): boolean {
    const { landscape, origin, sum, weight } = this;
    const miss = Math.max(origin + sum.high - landscape.top, landscape.bottom - origin - sum.low);
    // Rounding the terms can split a tie by a few units, which is no reason to start again.
    if (miss === 0 || (weight && weight.r <= 1 && miss < Math.min(1024, 1e-12 / weight.slope))) return true;
    landscape.top = origin + sum.high;
    landscape.bottom = origin + sum.low;
    return false;
  }

  /** The answer of a weighted pass that settled on a valid peak. */
  result(): Exact {
    const { landscape, origin, sum } = this;
    const { offset, logWeight } = landscape.peak;
    const ends = [0 - landscape.energyAt(landscape.top), 0 - landscape.energyAt(landscape.bottom)];
    const [min, max] = landscape.unit > 0 ? ends : ends.toReversed();
    const mean = ends[0] - landscape.unit * (origin - landscape.top + sum.height / sum.total);
    const means = zeros(sum.moments.length);
    for (let i = 0; i < means.length; i++) means[i] = clamp(sum.moments[i] / sum.total, -1, 1);
    return {
      offset,
      logZ: logWeight + Math.log(sum.total),
      means,
      energy: { min, max, mean: clamp(mean, min, max) },
    };
  }
}

const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
