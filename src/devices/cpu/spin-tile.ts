// The heights of a tile of a spin model's states. Twin of shaders/enumerate/tile.wgsl.
//
// The first spins index the columns of a tile, the next its rows, and the rest the tile. A state's height is
// then inner[row][column] + columnHeights[column] + rowHeights[row]. `inner` holds the terms among the
// tile's own spins and is built once; the other two come from the fields that the outer spins put on them.

import { spinAt, type SpinModel } from "../../models/spin-model.ts";
import { MAX_COLUMNS } from "./weigh.ts";

export const MAX_TILE_BITS = 13;
export const MAX_ROWS = 2 ** MAX_TILE_BITS / MAX_COLUMNS;

export const inner = new Float64Array(1 << MAX_TILE_BITS);
export const innerLows = new Float64Array(MAX_ROWS);
export const innerHighs = new Float64Array(MAX_ROWS);
export const tileFields = new Float64Array(MAX_TILE_BITS);
export const columnHeights = new Float64Array(MAX_COLUMNS);
export const rowHeights = new Float64Array(MAX_ROWS);
export const rowSums = new Float64Array(MAX_ROWS);
/** Σ w over all tiles, for each of a tile's states. */
export const stateSums = new Float64Array(1 << MAX_TILE_BITS);
const scratch = new Float64Array(1 << (MAX_TILE_BITS - 1));

export interface TileShape {
  tileBits: number;
  columnBits: number;
  rowBits: number;
  columns: number;
  rows: number;
}

export function shapeTile(n: number, maxBits: number): TileShape {
  // Building `inner` costs about as much as summing it, so a small model still gets several tiles.
  const tileBits = Math.min(n, Math.max(n - 3, 6), maxBits);
  const columnBits = Math.min(tileBits, Math.max(tileBits - 2, 5), Math.log2(MAX_COLUMNS));
  const rowBits = tileBits - columnBits;
  return { tileBits, columnBits, rowBits, columns: 1 << columnBits, rows: 1 << rowBits };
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

export function fillInner({ n, fields, couplings }: SpinModel, { tileBits, columns, rows }: TileShape): void {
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

/** Sets `tileFields`, `columnHeights` and `rowHeights`. Returns the largest of `columnHeights`. */
export function loadTile(
  { n, constant, fields, couplings }: SpinModel,
  shape: TileShape,
  tile: number,
): number {
  const { tileBits, columnBits, rowBits } = shape;
  let height = constant;
  for (let j = 0; j < tileBits; j++) tileFields[j] = 0;
  for (let i = tileBits; i < n; i++) {
    const spin = spinAt(tile, i - tileBits);
    let field = fields[i];
    for (let j = 0; j < tileBits; j++) tileFields[j] += spin * couplings[i * n + j];
    for (let j = tileBits; j < i; j++) field += spinAt(tile, j - tileBits) * couplings[i * n + j];
    height += spin * field;
  }
  fillLinear(rowHeights, height, tileFields, columnBits, rowBits);
  return fillLinear(columnHeights, 0, tileFields, 0, columnBits);
}
