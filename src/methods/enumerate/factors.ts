// Exact sums over all the states of a factor model.
//
// For each part a device returns the weights summed onto each axis. That gives the marginal of any scope whose
// inner variables share one axis. Other scopes take further passes, with some of their variables made outer.

import {
  countStates,
  decode,
  indexIn,
  offsetsIn,
  sizeOf,
  type FactorModel,
} from "../../models/factor-model.ts";
import type { Landscape } from "./landscape.ts";
import { Pass, addTotals, noTotals, type Aim, type Totals, type Weighing } from "./pass.ts";
import type { FactorTerrain } from "./terrain.ts";
import { arrange, type Arrangement, type Axes, type Tiling } from "./tiling.ts";

/** A part's index must be exact in float64. */
export const MAX_FACTOR_STATES = 2 ** 53;

export interface PartsWeighing extends Weighing {
  /** The tables leave out the weight's origin, so that one tiling serves any weight. */
  origin: number;
}

export interface PartSum extends Totals {
  /** The part's own highest state, to float32's precision. */
  summit: number;
  /** Σ w for each column, then each row, step and lane. */
  sums: Float32Array | Float64Array;
}

/** Bin k counts the states whose height, less `origin`, lies from k·2^shift up to (k + 1)·2^shift. */
export interface Bins {
  origin: number;
  /** At least FINEST_SHIFT, and at most 30 more. */
  shift: number;
  count: number;
}

/** The states in each bin, over some number of parts. */
export interface Counts {
  parts: number;
  counts: Uint32Array;
}

/** Where the GPU splits an exact height into two words. */
export const FINEST_SHIFT = 22;

const axesUnder = ({ axes }: Arrangement, scope: number[]) =>
  [0, 1, 2, 3].filter((axis) => axes[axis].some((i) => scope.includes(i)));

export const covers = (arrangement: Arrangement, scope: number[]): boolean =>
  axesUnder(arrangement, scope).length <= 1;

/** Arrangements that between them cover every scope. The first is the natural one. */
export function cover(model: FactorModel, limits: Axes<number>, scopes: number[][]): Arrangement[] {
  const { cardinalities } = model;
  const arrangements = [arrange(model, limits)];
  // More outer states than this would leave the parts too small to be quick.
  const room = Math.max(
    sizeOf(cardinalities, arrangements[0].outer),
    Math.min(countStates(model) ** 0.5, 2 ** 14),
  );
  for (let left = scopes; ;) {
    left = left.filter((scope) => !covers(arrangements.at(-1)!, scope));
    if (left.length === 0) return arrangements;
    let outer: number[] = [];
    for (const scope of left) {
      const more = [...outer, ...scope.filter((i) => !outer.includes(i)).slice(0, -1)];
      if (outer.length === 0 || sizeOf(cardinalities, more) <= room) outer = more;
    }
    arrangements.push(arrange(model, limits, outer));
  }
}

/** The weights summed onto some outer variables and one axis, or onto the outer variables alone. */
interface Margin {
  outer: number[];
  inner: number[];
  /** Where the axis starts in a part's sums. */
  first: number;
  size: number;
  table: Float64Array;
}

/** What some of a pass's parts came to. */
export interface Share {
  totals: Totals;
  tables: Float64Array[];
}

/** `add` the sum of each of the tiling's parts, or `absorb` shares of them, then `settle`. The aim's scopes are over digits. */
export class FactorPass extends Pass<FactorTerrain> {
  private readonly margins = new Map<string, Margin>();
  private readonly state: Int32Array;

  constructor(
    landscape: Landscape<FactorTerrain>,
    aim: Aim | undefined,
    readonly tiling: Tiling,
  ) {
    super(landscape, aim);
    this.state = new Int32Array(tiling.cardinalities.length);
    for (const scope of aim?.scopes ?? []) this.marginFor(scope);
  }

  get partsWeighing(): PartsWeighing {
    return { ...this.weighing, origin: this.origin };
  }

  add(part: PartSum, index: number): void {
    const { cardinalities, outer } = this.tiling;
    addTotals(this.sum, part);
    const state = decode(cardinalities, outer, index, this.state);
    for (const { outer, first, size, table } of this.margins.values()) {
      const at = size * indexIn(cardinalities, outer, state);
      if (size === 1) table[at] += part.total;
      else for (let k = 0; k < size; k++) table[at + k] += part.sums[first + k];
    }
  }

  /** Hands over what has been added, and starts afresh. */
  drain(): Share {
    const share = {
      totals: { ...this.sum },
      tables: Array.from(this.margins.values(), ({ table }) => table.slice()),
    };
    Object.assign(this.sum, noTotals(this.weighing.low, this.weighing.high));
    for (const { table } of this.margins.values()) table.fill(0);
    return share;
  }

  absorb({ totals, tables }: Share): void {
    addTotals(this.sum, totals);
    [...this.margins.values()].forEach(({ table }, k) => {
      for (let at = 0; at < table.length; at++) table[at] += tables[k][at];
    });
  }

  /** The marginal over one of the aim's scopes, for a weighted pass that settled on a valid peak. */
  tableOver(scope: number[]): number[] {
    const { cardinalities } = this.tiling;
    const { outer, inner, table } = this.marginFor(scope);
    const sums = Array<number>(sizeOf(cardinalities, scope)).fill(0);
    offsetsIn(cardinalities, scope, [...outer, ...inner]).forEach((at, k) => (sums[at] += table[k]));
    const total = sums.reduce((sum, each) => sum + each);
    return sums.map((each) => each / total);
  }

  private marginFor(scope: number[]): Margin {
    const { cardinalities, axes, sizes } = this.tiling;
    const outer = this.tiling.outer.filter((i) => scope.includes(i));
    const [axis] = axesUnder(this.tiling, scope);
    const key = `${axis}:${outer.join()}`;
    if (!this.margins.has(key)) {
      const inner = axes[axis] ?? [];
      const size = sizeOf(cardinalities, inner);
      const first = sizes.slice(0, axis).reduce((sum, each) => sum + each, 0);
      this.margins.set(key, {
        outer,
        inner,
        first,
        size,
        table: new Float64Array(size * sizeOf(cardinalities, outer)),
      });
    }
    return this.margins.get(key)!;
  }
}
