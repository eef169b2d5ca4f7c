// Boltzmann weights with no exponential for each state. Twin of shaders/enumerate/multiply.wgsl.
//
// At α = 1 a state's weight is the product of an inner, a column and a row factor, as its height is their sum.

import type { Totals } from "../../methods/enumerate/pass.ts";
import {
  MAX_ROWS,
  MAX_TILE_BITS,
  columnHeights,
  inner,
  innerHighs,
  innerLows,
  rowHeights,
  rowSums,
  stateSums,
  tileFields,
  type TileShape,
} from "./spin-tile.ts";
import { MAX_COLUMNS, columnSums } from "./weigh.ts";

const innerFactors = new Float64Array(1 << MAX_TILE_BITS);
const columnFactors = new Float64Array(MAX_COLUMNS);
const rowFactors = new Float64Array(MAX_ROWS);
const tileColumns = new Float64Array(MAX_COLUMNS);

/** The three factors peak in different states, so one of them can exceed a weight by up to e to the range of `inner`. */
const MAX_RANGE = 400;

/** Builds the inner factors. Returns the height that they are relative to, or nothing if they would leave float64's range. */
export function prepareProducts({ columns, rows }: TileShape, slope: number): number | undefined {
  const high = Math.max(...innerHighs.subarray(0, rows));
  if (rows < 4 || slope * (high - Math.min(...innerLows.subarray(0, rows))) > MAX_RANGE) return undefined;
  for (let state = 0; state < rows * columns; state++)
    innerFactors[state] = Math.exp(slope * (inner[state] - high));
  return high;
}

/** The weights that the fields on `bits` spins give, relative to `peak` at their best state. */
function fillFactors(out: Float64Array, peak: number, slope: number, first: number, bits: number): void {
  out[0] = peak;
  for (let i = 0; i < bits; i++) {
    const field = tileFields[first + i];
    const loss = Math.exp(-2 * slope * Math.abs(field));
    const down = field > 0 ? loss : 1;
    const up = field > 0 ? 1 : loss;
    for (let state = 0, size = 1 << i; state < size; state++) {
      out[state + size] = out[state] * up;
      out[state] *= down;
    }
  }
}

/**
 * Adds the loaded tile to the sums and returns its total. `lift` is the most that the inner and column terms can add to
 * a row's height. The inner terms' share of Σ w·height is left for `finishProducts`.
 */
export function multiplyTile(
  totals: Totals,
  shape: TileShape,
  slope: number,
  lift: number,
  least: number,
): number {
  const { columns, rows, columnBits, rowBits } = shape;
  let highest = -Infinity;
  for (let row = 0; row < rows; row++) if (rowHeights[row] > highest) highest = rowHeights[row];
  if (highest + lift < least) return 0;
  fillFactors(columnFactors, 1, slope, 0, columnBits);
  fillFactors(rowFactors, Math.exp(slope * (highest + lift)), slope, columnBits, rowBits);

  for (let column = 0; column < columns; column++) tileColumns[column] = 0;
  for (let row = 0; row < rows; row += 4) totals.height += multiplyRows(row, columns);
  let total = 0;
  let moment = 0;
  for (let column = 0; column < columns; column++) {
    columnSums[column] += tileColumns[column];
    total += tileColumns[column];
    moment += tileColumns[column] * columnHeights[column];
  }
  totals.height += moment;
  return total;
}

/** Four rows at once, so that they share the loads of each column. Returns their Σ w·rowHeights. */
function multiplyRows(row: number, columns: number): number {
  const f0 = rowFactors[row];
  const f1 = rowFactors[row + 1];
  const f2 = rowFactors[row + 2];
  const f3 = rowFactors[row + 3];
  let [s0, s1, s2, s3] = [0, 0, 0, 0];
  for (let column = 0; column < columns; column++) {
    const factor = columnFactors[column];
    const a0 = (row * columns + column) | 0;
    const a1 = (a0 + columns) | 0;
    const a2 = (a1 + columns) | 0;
    const a3 = (a2 + columns) | 0;
    const w0 = innerFactors[a0] * f0 * factor;
    const w1 = innerFactors[a1] * f1 * factor;
    const w2 = innerFactors[a2] * f2 * factor;
    const w3 = innerFactors[a3] * f3 * factor;
    stateSums[a0] += w0;
    stateSums[a1] += w1;
    stateSums[a2] += w2;
    stateSums[a3] += w3;
    s0 += w0;
    s1 += w1;
    s2 += w2;
    s3 += w3;
    tileColumns[column] += w0 + w1 + (w2 + w3);
  }
  rowSums[row] += s0;
  rowSums[row + 1] += s1;
  rowSums[row + 2] += s2;
  rowSums[row + 3] += s3;
  return (
    s0 * rowHeights[row] + s1 * rowHeights[row + 1] + s2 * rowHeights[row + 2] + s3 * rowHeights[row + 3]
  );
}

/** Σ w·height² over the tile that was last multiplied. */
export function squareTile({ columns, rows }: TileShape): number {
  let sum = 0;
  for (let row = 0; row < rows; row += 2) {
    const [h0, h1] = [rowHeights[row], rowHeights[row + 1]];
    let [s0, s1] = [0, 0];
    for (let column = 0; column < columns; column++) {
      const a0 = (row * columns + column) | 0;
      const a1 = (a0 + columns) | 0;
      const d0 = inner[a0] + columnHeights[column] + h0;
      const d1 = inner[a1] + columnHeights[column] + h1;
      s0 += innerFactors[a0] * columnFactors[column] * d0 * d0;
      s1 += innerFactors[a1] * columnFactors[column] * d1 * d1;
    }
    sum += s0 * rowFactors[row] + s1 * rowFactors[row + 1];
  }
  return sum;
}

export function finishProducts(totals: Totals, { columns, rows }: TileShape, slope: number): void {
  for (let state = 0; state < rows * columns; state++) totals.height += stateSums[state] * inner[state];
  totals.logs = slope * totals.height;
}
