// The heights of a factor model's states, a row at a time. Twin of shaders/factors/tile.wgsl.

import { locatePart, mapLength, type Tiling } from "../../methods/enumerate/tiling.ts";
import { MAX_COLUMNS, heights } from "./weigh.ts";

export const MAX_ROWS = 32;

const columnHeights = new Float64Array(MAX_COLUMNS);

/** The sum of those tables over the column and the row that are the same in all of a part's tiles. */
const still = new Float64Array(MAX_ROWS * MAX_COLUMNS);

/** Adds a table's entries for one row to `heights`. */
function addEntries(all: Float64Array, first: number, stride: number, columns: number): void {
  for (let column = 0, at = first; column < columns; column++, at = (at + stride) | 0)
    heights[column] += all[at];
}

/** Walks through the tiles of a part, one walk at a time. `loadRow` leaves heights, less `origin`, in `heights`. */
export class FactorTile {
  readonly columns: number;
  readonly rows: number;
  /** In a part, counted by step and then by lane. */
  readonly tiles: number;
  private readonly partStarts: Int32Array;
  private readonly starts: Int32Array;
  private readonly mapLength: number;
  /** The tables over the column and the row that go into `still`, and the others. */
  private readonly fixed: number[] = [];
  private readonly moving: number[] = [];
  private outer = 0;

  constructor(
    private readonly tiling: Tiling,
    private readonly origin: number,
  ) {
    const { sizes, tables, maps, ends } = tiling;
    [this.columns, this.rows, this.tiles] = [sizes[0], sizes[1], sizes[2] * sizes[3]];
    this.mapLength = mapLength(sizes);
    this.partStarts = new Int32Array(tables.length);
    this.starts = new Int32Array(tables.length);
    for (let k = 0; k < ends[0]; k++) {
      const ofTiles = maps.subarray(k * this.mapLength + 1 + this.rows, (k + 1) * this.mapLength);
      (ofTiles.some(Boolean) ? this.moving : this.fixed).push(k);
    }
  }

  private loadPart(part: number): void {
    const { partStarts, columns, mapLength } = this;
    const { heights: all, maps } = this.tiling;
    locatePart(this.tiling, part, partStarts);
    for (let row = 0; row < this.rows; row++) {
      for (let column = 0; column < columns; column++) heights[column] = 0;
      for (const k of this.fixed)
        addEntries(all, partStarts[k] + maps[k * mapLength + 1 + row], maps[k * mapLength], columns);
      for (let column = 0; column < columns; column++) still[row * columns + column] = heights[column];
    }
  }

  /** Returns false if the tile's outer variables alone forbid all of it. */
  loadTile(tile: number): boolean {
    const { starts, partStarts, columns, rows, mapLength } = this;
    const { heights: all, maps, ends, sizes } = this.tiling;
    const step = 1 + rows + (tile % sizes[2]);
    const lane = 1 + rows + sizes[2] + Math.floor(tile / sizes[2]);
    for (let k = 0; k < ends[3]; k++)
      starts[k] = partStarts[k] + maps[k * mapLength + step] + maps[k * mapLength + lane];

    let outer = -this.origin;
    for (let k = ends[2]; k < ends[3]; k++) outer += all[starts[k]];
    this.outer = outer;
    for (let column = 0; column < columns; column++) heights[column] = 0;
    for (let k = ends[0]; k < ends[1]; k++) addEntries(all, starts[k], maps[k * mapLength], columns);
    for (let column = 0; column < columns; column++) columnHeights[column] = heights[column];
    return outer > -Infinity;
  }

  loadRow(row: number): void {
    const { starts, columns, mapLength, moving } = this;
    const { heights: all, maps, ends } = this.tiling;
    let height = this.outer;
    for (let k = ends[1]; k < ends[2]; k++) height += all[starts[k] + maps[k * mapLength + 1 + row]];
    for (let column = 0, at = row * columns; column < columns; column++, at = (at + 1) | 0)
      heights[column] = still[at] + columnHeights[column] + height;
    for (const k of moving)
      addEntries(all, starts[k] + maps[k * mapLength + 1 + row], maps[k * mapLength], columns);
  }

  /** Loads each row of a part in turn, and calls `visit` with the index of its first state. */
  eachRow(part: number, visit: (index: number, tile: number, row: number) => void): void {
    this.loadPart(part);
    for (let tile = 0; tile < this.tiles; tile++) {
      if (!this.loadTile(tile)) continue;
      for (let row = 0; row < this.rows; row++) {
        this.loadRow(row);
        visit((tile * this.rows + row) * this.columns, tile, row);
      }
    }
  }
}
