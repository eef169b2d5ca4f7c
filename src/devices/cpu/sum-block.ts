// Enumerates one block of a spin model in float64. Twin of shaders/enumerate/sum.wgsl.

import { countOnes } from "../../math/bits.ts";
import { walsh } from "../../math/walsh.ts";
import {
  addMagnetisation,
  addMoments,
  emptySum,
  type Block,
  type BlockSum,
} from "../../methods/enumerate/spins.ts";
import { pairIndex, spinAt } from "../../models/spin-model.ts";
import { finishProducts, multiplyTile, prepareProducts, squareTile } from "./multiply.ts";
import {
  MAX_TILE_BITS,
  columnHeights,
  fillInner,
  inner,
  innerHighs,
  innerLows,
  loadTile,
  rowHeights,
  rowSums,
  shapeTile,
  stateSums,
  type TileShape,
} from "./spin-tile.ts";
import { addRow, args, columnSums, heights, prepareScale, weigh, weights, type Scale } from "./weigh.ts";

/** Such a tile takes 16 KB, which leaves room in the first-level cache for the busy part of the weight table. */
const TILE_BITS = 11;

/** `reused` says that many more blocks with this r will follow, so even a tiny one may build the weight table. */
export function sumBlock(block: Block, reused = false): BlockSum {
  const { model, weight, paired } = block;
  const { n } = model;
  const factorises = weight?.r === 0;
  const shape = shapeTile(n, factorises ? MAX_TILE_BITS : TILE_BITS);
  const { tileBits, columns, rows } = shape;
  const sum = emptySum(n, paired, block.low, block.high);

  fillInner(model, shape);
  const innerHigh = factorises ? prepareProducts(shape, weight.slope) : undefined;
  const scale = prepareScale(block, innerHigh === undefined && (reused || n > TILE_BITS));
  columnSums.fill(0);
  rowSums.fill(0);
  const magnetic = block.held !== undefined;
  if (paired || factorises || magnetic) stateSums.fill(0, 0, rows * columns);

  function sumTile(tile: number): void {
    const reach = loadTile(model, shape, tile);
    let total = 0;
    for (let row = 0; row < rows; row++) {
      const lowest = rowHeights[row] + innerLows[row] - reach;
      const highest = rowHeights[row] + innerHighs[row] + reach;
      if (lowest < sum.low || highest > sum.high) scanRow(sum, row, columns);
      if (innerHigh === undefined && scale && highest >= scale.least)
        total += weighRow(sum, row, columns, scale, paired || magnetic);
    }
    if (innerHigh !== undefined)
      total = multiplyTile(sum, shape, weight!.slope, innerHigh + reach, scale!.least);
    if (total === 0) return;
    if (innerHigh !== undefined && block.thermal) sum.square += squareTile(shape);
    sum.total += total;
    if (paired) addMoments(sum, { total, moments: takeMoments(shape), pairs: NO_PAIRS }, tileBits, tile);
    else for (let i = tileBits; i < n; i++) sum.moments[i] += spinAt(tile, i - tileBits) * total;
  }
  if (magnetic) takeCensus(sum, shape, block.held!, sumTile);
  else for (let tile = 0; tile < 1 << (n - tileBits); tile++) sumTile(tile);

  takeMoments(shape);
  for (let i = 0; i < tileBits; i++) sum.moments[i] += tileMoments[i];
  if (innerHigh !== undefined) finishProducts(sum, shape, weight!.slope);
  if (paired) {
    walsh(stateSums, rows * columns);
    for (let i = 0; i < tileBits; i++)
      for (let j = 0; j < i; j++) sum.pairs[pairIndex(i, j)] = stateSums[(1 << i) | (1 << j)];
  }
  if (block.surveyed) sum.highs = [sum.high];
  return sum;
}

const onesIn = new Uint8Array(1 << MAX_TILE_BITS).map((_, state) => countOnes(state));
const [counted, levels] = [0, 1].map(() => new Float64Array(MAX_TILE_BITS + 1));

/** Takes the tiles in order of their magnetisation. What each class adds to `stateSums` then gives its moments. */
function takeCensus(sum: BlockSum, { tileBits }: TileShape, held: number, sumTile: (tile: number) => void) {
  const n = sum.moments.length;
  counted.fill(0);
  for (let up = 0; up <= n - tileBits; up++) {
    for (let tile = 0; tile < 1 << (n - tileBits); tile++) if (countOnes(tile) === up) sumTile(tile);
    levels.fill(0);
    for (let state = 0; state < 1 << tileBits; state++) levels[onesIn[state]] += stateSums[state];
    for (let k = 0; k <= tileBits; k++) {
      const [weight, size] = [levels[k] - counted[k], Math.abs(held + 2 * (up + k) - n)];
      addMagnetisation(sum, [weight * size, weight * size * size, weight * (size * size) * (size * size)]);
    }
    counted.set(levels);
  }
}

/** Adds a row's weights to the sums, and returns their total. */
function weighRow(sum: BlockSum, row: number, columns: number, scale: Scale, byState: boolean): number {
  const { start, step } = scale;
  const first = row * columns;
  const rowHeight = rowHeights[row];
  for (let column = 0; column < columns; column++) {
    heights[column] = inner[first + column] + columnHeights[column] + rowHeight;
    args[column] = start + step * heights[column];
  }
  weigh(columns, scale);
  const total = addRow(sum, columns, scale);
  rowSums[row] += total;
  if (byState) for (let column = 0; column < columns; column++) stateSums[first + column] += weights[column];
  return total;
}

function scanRow(sum: BlockSum, row: number, columns: number): void {
  for (let column = 0; column < columns; column++) {
    const height = inner[row * columns + column] + columnHeights[column] + rowHeights[row];
    if (height < sum.low) sum.low = height;
    if (height > sum.high) sum.high = height;
  }
}

const tileMoments = new Float64Array(MAX_TILE_BITS);

/** The pairs within a tile come from `stateSums`, once, at the end. */
const NO_PAIRS = new Float64Array(pairIndex(MAX_TILE_BITS, 0));

/** Turns the column and row sums into each of the tile's spins' signed sum, and clears them. */
function takeMoments({ columnBits, rowBits }: TileShape): Float64Array {
  foldSums(columnSums, 0, columnBits);
  foldSums(rowSums, columnBits, rowBits);
  return tileMoments;
}

function foldSums(sums: Float64Array, first: number, bits: number): void {
  for (let i = bits - 1; i >= 0; i--) {
    let moment = 0;
    for (let state = 0, size = 1 << i; state < size; state++) {
      moment += sums[state + size] - sums[state];
      sums[state] += sums[state + size];
      sums[state + size] = 0;
    }
    tileMoments[first + i] = moment;
  }
  sums[0] = 0;
}
