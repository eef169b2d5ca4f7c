// Enumerates one block in float64. Twin of shaders/enumerate/sum.wgsl.
//
// The first spins index the columns of a tile, the next its rows, and the rest the tile. A state's height is
// then inner[row][column] + columnHeights[column] + rowHeights[row]. `inner` holds the terms among the
// tile's own spins and is built once; the other two come from the fields that the outer spins put on them.

import { zeros } from "../../math/zeros.ts";
import type { Block, BlockSum } from "../../methods/enumerate.ts";
import { spinAt, type SpinModel } from "../../models/spin-model.ts";
import { argumentOf, argumentWithWeight, weightAt, type Weight } from "../../models/weight.ts";
import { MAX_OCTAVES, NEGLIGIBLE, layout, lookUp, tabulate } from "./weight-table.ts";

// A tile takes 16 KB, which leaves room in the first-level cache for the busy part of the weight table.
const COLUMN_BITS = 7;
const ROW_BITS = 4;
const TILE_BITS = COLUMN_BITS + ROW_BITS;

const inner = new Float64Array(1 << TILE_BITS);
const innerLows = new Float64Array(1 << ROW_BITS);
const innerHighs = new Float64Array(1 << ROW_BITS);
const tileFields = new Float64Array(TILE_BITS);
const columnHeights = new Float64Array(1 << COLUMN_BITS);
const rowHeights = new Float64Array(1 << ROW_BITS);
const columnSums = new Float64Array(1 << COLUMN_BITS);
const rowSums = new Float64Array(1 << ROW_BITS);
const heights = new Float64Array(1 << COLUMN_BITS);
const args = new Float64Array(1 << COLUMN_BITS);
const argWords = new Int32Array(args.buffer);
const scratch = new Float64Array(1 << (TILE_BITS - 1));

interface Weighing {
  r: number;
  /** The weight's argument is start + step·height. */
  start: number;
  step: number;
  /** Rows that lie wholly below this height have no weight to speak of. */
  least: number;
  tabulated: boolean;
}

function prepare(weight: Weight, low: number, worthTabulating: boolean): Weighing {
  const { r } = weight;
  const { start, step } = argumentOf(weight);
  const reach = 2 ** (MAX_OCTAVES - 1);
  const tabulated = worthTabulating && !(start > 0 && start < 1 / reach) && Math.abs(step * low) < reach;
  if (tabulated) tabulate(r);
  // Two units of slack cover the rounding in this height.
  const least = step === 0 ? -Infinity : (argumentWithWeight(r, NEGLIGIBLE) - start) / step - 2;
  return { r, start, step, least, tabulated };
}

/** `reused` says that many more blocks with this r will follow, so even a tiny one may build the weight table. */
export function sumBlock({ model, weight, low, high }: Block, reused = false): BlockSum {
  const { n } = model;
  // Building `inner` costs about as much as summing it, so a small model still gets several tiles.
  const tileBits = Math.min(n, Math.max(n - 3, 6), TILE_BITS);
  const columnBits = Math.min(tileBits, Math.max(tileBits - 2, 5), COLUMN_BITS);
  const rowBits = tileBits - columnBits;
  const columns = 1 << columnBits;
  const rows = 1 << rowBits;
  const sum: BlockSum = { total: 0, height: 0, moments: zeros(n), low, high };
  const weighing = weight && prepare(weight, low, reused || n > TILE_BITS);

  fillInner(model, tileBits, columns, rows);
  columnSums.fill(0);
  rowSums.fill(0);
  for (let tile = 0; tile < 1 << (n - tileBits); tile++) {
    const outer = loadTile(model, tileBits, tile);
    const reach = fillLinear(columnHeights, 0, tileFields, 0, columnBits);
    fillLinear(rowHeights, outer, tileFields, columnBits, rowBits);
    let total = 0;
    for (let row = 0; row < rows; row++) {
      const lowest = rowHeights[row] + innerLows[row] - reach;
      const highest = rowHeights[row] + innerHighs[row] + reach;
      if (lowest < sum.low || highest > sum.high) scanRow(sum, row, columns);
      if (weighing && highest >= weighing.least) total += weighRow(sum, row, columns, weighing);
    }
    sum.total += total;
    for (let i = tileBits; i < n; i++) sum.moments[i] += spinAt(tile, i - tileBits) * total;
  }
  foldSums(columnSums, sum.moments, 0, columnBits);
  foldSums(rowSums, sum.moments, columnBits, rowBits);
  return sum;
}

/** Adds a row's weights to the sums, and returns their total. */
function weighRow(
  sum: BlockSum,
  row: number,
  columns: number,
  { start, step, r, tabulated }: Weighing,
): number {
  // Staging the arguments shortens the chain of dependent operations, which is what limits the second loop.
  const first = row * columns;
  const rowHeight = rowHeights[row];
  for (let column = 0; column < columns; column++) {
    heights[column] = inner[first + column] + columnHeights[column] + rowHeight;
    args[column] = start + step * heights[column];
  }

  let total = 0;
  let moment = 0;
  // Two loops, because the mere presence of a call would slow the first.
  if (tabulated) {
    const { flip, shift, base } = layout;
    for (let column = 0; column < columns; column++) {
      const w = lookUp(args[column], (((argWords[2 * column + 1] ^ flip) >> shift) - base) | 0);
      columnSums[column] += w;
      total += w;
      moment += w * heights[column];
    }
  } else {
    for (let column = 0; column < columns; column++) {
      const w = weightAt(r, args[column]);
      columnSums[column] += w;
      total += w;
      moment += w * heights[column];
    }
  }
  rowSums[row] += total;
  sum.height += moment;
  return total;
}

function scanRow(sum: BlockSum, row: number, columns: number): void {
  for (let column = 0; column < columns; column++) {
    const height = inner[row * columns + column] + columnHeights[column] + rowHeights[row];
    if (height < sum.low) sum.low = height;
    if (height > sum.high) sum.high = height;
  }
}

/** out[state] = constant + Σ fields[first + i]·x_i over `bits` spins. Returns Σ|field|. */
function fillLinear(
  out: Float64Array,
  constant: number,
  fields: Float64Array,
  first: number,
  bits: number,
): number {
  let reach = 0;
  out[0] = constant;
  for (let i = 0; i < bits; i++) {
    const field = fields[first + i];
    reach += Math.abs(field);
    for (let state = 0, size = 1 << i; state < size; state++) {
      out[state + size] = out[state] + field;
      out[state] -= field;
    }
  }
  return reach;
}

function fillInner(
  { n, fields, couplings }: SpinModel,
  tileBits: number,
  columns: number,
  rows: number,
): void {
  inner[0] = 0;
  for (let i = 0; i < tileBits; i++) {
    fillLinear(scratch, fields[i], couplings, i * n, i);
    for (let state = 0, size = 1 << i; state < size; state++) {
      inner[state + size] = inner[state] + scratch[state];
      inner[state] -= scratch[state];
    }
  }
  for (let row = 0; row < rows; row++) {
    let low = Infinity;
    let high = -Infinity;
    for (let state = row * columns; state < (row + 1) * columns; state++) {
      if (inner[state] < low) low = inner[state];
      if (inner[state] > high) high = inner[state];
    }
    innerLows[row] = low;
    innerHighs[row] = high;
  }
}

/** Sets `tileFields` from the outer spins, and returns the height of those spins alone. */
function loadTile({ n, constant, fields, couplings }: SpinModel, tileBits: number, tile: number): number {
  let height = constant;
  for (let j = 0; j < tileBits; j++) tileFields[j] = 0;
  for (let i = tileBits; i < n; i++) {
    const spin = spinAt(tile, i - tileBits);
    let field = fields[i];
    for (let j = 0; j < tileBits; j++) tileFields[j] += spin * couplings[i * n + j];
    for (let j = tileBits; j < i; j++) field += spinAt(tile, j - tileBits) * couplings[i * n + j];
    height += spin * field;
  }
  return height;
}

/** Turns sums by state of `bits` spins into each spin's signed sum. Consumes `sums`. */
function foldSums(sums: Float64Array, moments: Float64Array, first: number, bits: number): void {
  for (let i = bits - 1; i >= 0; i--) {
    for (let state = 0, size = 1 << i; state < size; state++) {
      moments[first + i] += sums[state + size] - sums[state];
      sums[state] += sums[state + size];
    }
  }
}
