// Passes over the parts of a factor model, in float64. Twins of shaders/factors/sum.wgsl and count.wgsl.

import type { Bins, Counts, PartSum, PartsWeighing } from "../../methods/enumerate/factors.ts";
import { noTotals, type Totals, type Weighing } from "../../methods/enumerate/pass.ts";
import { partSize, type Axes, type Tiling } from "../../methods/enumerate/tiling.ts";
import { decode } from "../../models/factor-model.ts";
import { FactorTile, MAX_ROWS } from "./factor-tile.ts";
import {
  MAX_COLUMNS,
  addRow,
  args,
  columnSums,
  heights,
  prepareScale,
  weigh,
  weights,
  type Scale,
} from "./weigh.ts";

export const CPU_AXES: Axes<number> = [MAX_COLUMNS, MAX_ROWS, 32, 1];

const allowed = new Float64Array(MAX_COLUMNS);

/** Widens the extremes to the loaded row. Returns its highest state. */
function scanRow(totals: Totals, columns: number): number {
  let { low } = totals;
  let high = -Infinity;
  for (let column = 0; column < columns; column++) {
    const height = heights[column];
    if (height > high) high = height;
    if (height < low && height > -Infinity) low = height;
  }
  totals.low = low;
  if (high > totals.high) totals.high = high;
  return high;
}

/** Sets `weights` for the loaded row. */
export function weighRow(columns: number, scale: Scale, forbids: boolean): void {
  const { start, step } = scale;
  // An infinite height would put a NaN into Σ w·height.
  if (forbids) {
    for (let column = 0; column < columns; column++) {
      allowed[column] = Number(heights[column] > -Infinity);
      heights[column] = Math.max(heights[column], -(2 ** 60));
    }
  }
  for (let column = 0; column < columns; column++) args[column] = start + step * heights[column];
  weigh(columns, scale);
  if (forbids)
    for (let column = 0; column < columns; column++) if (allowed[column] === 0) weights[column] = 0;
}

export const scaleFor = (tiling: Tiling, weighing: Weighing): Scale | undefined =>
  prepareScale(weighing, tiling.parts * partSize(tiling) > 2 ** 14);

export function sumParts(tiling: Tiling, weighing: PartsWeighing, parts: number[]): PartSum[] {
  const [columns, rows, steps, lanes] = tiling.sizes;
  const length = columns + rows + steps + lanes;
  const all = new Float64Array(parts.length * length);
  const walk = new FactorTile(tiling, weighing.origin);
  const scale = scaleFor(tiling, weighing);
  return parts.map((part, k) => {
    const totals = noTotals(Infinity, -Infinity);
    const sums = all.subarray(k * length, (k + 1) * length);
    columnSums.fill(0);
    walk.eachRow(part, (_, tile, row) => {
      const high = scanRow(totals, columns);
      if (!scale || high <= scale.least) return;
      weighRow(columns, scale, tiling.forbids);
      const total = addRow(totals, columns, scale);
      totals.total += total;
      sums[columns + row] += total;
      sums[columns + rows + (tile % steps)] += total;
      sums[columns + rows + steps + Math.floor(tile / steps)] += total;
    });
    sums.set(columnSums.subarray(0, columns));
    return { ...totals, summit: totals.high, sums };
  });
}

function countRow(counts: Uint32Array, columns: number, scale: number): void {
  for (let column = 0, end = counts.length; column < columns; column++) {
    const bin = heights[column] * scale;
    if (bin >= 0 && bin < end) counts[bin | 0]++;
  }
}

export function countParts(tiling: Tiling, { origin, shift, count }: Bins, parts: number[]): Counts {
  const counts = new Uint32Array(count);
  const walk = new FactorTile(tiling, origin);
  const { columns } = walk;
  const scale = 2 ** -shift;
  for (const part of parts) walk.eachRow(part, () => countRow(counts, columns, scale));
  return { parts: parts.length, counts };
}

/** Σ w over the states that have 0, 1, … N variables in their last state. It has no kernel. */
export function censusOfParts(tiling: Tiling, weighing: PartsWeighing, parts: number[]): Float64Array {
  const { cardinalities, axes, sizes, outer } = tiling;
  const state = new Int32Array(cardinalities.length);
  function lastsAmong(variables: number[], index: number): number {
    decode(cardinalities, variables, index, state);
    return variables.reduce((count, i) => count + Number(state[i] === cardinalities[i] - 1), 0);
  }
  const [ofColumn, ofRow, ofStep, ofLane] = axes.map((axis, k) =>
    new Int32Array(sizes[k]).map((_, index) => lastsAmong(axis, index)),
  );
  const [columns, , steps] = sizes;
  const census = new Float64Array(cardinalities.length + 1);
  const walk = new FactorTile(tiling, weighing.origin);
  const scale = scaleFor(tiling, weighing)!;
  const ignored = noTotals(Infinity, -Infinity);
  for (const part of parts) {
    const ofPart = lastsAmong(outer, part);
    walk.eachRow(part, (_, tile, row) => {
      if (scanRow(ignored, columns) <= scale.least) return;
      weighRow(columns, scale, tiling.forbids);
      const first = ofPart + ofRow[row] + ofStep[tile % steps] + ofLane[Math.floor(tile / steps)];
      for (let column = 0; column < columns; column++) census[first + ofColumn[column]] += weights[column];
    });
  }
  return census;
}
