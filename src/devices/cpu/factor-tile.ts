// The heights of a factor model's states, a row at a time. Twin of shaders/factors/tile.wgsl.

import { locatePart, mapLength, type Tiling } from "../../methods/enumerate/tiling.ts";
import { MAX_COLUMNS, heights } from "./weigh.ts";

const columnHeights = new Float64Array(MAX_COLUMNS);

/** Walks through the tiles of a part, one walk at a time. `loadRow` leaves heights, less `origin`, in `heights`. */
export class FactorTile {
  readonly columns: number;
  readonly rows: number;
  /** In a part, counted by step and then by lane. */
  readonly tiles: number;
  private readonly partStarts: Int32Array;
  private readonly starts: Int32Array;
  private readonly mapLength: number;
  private outer = 0;

  constructor(
    private readonly tiling: Tiling,
    private readonly origin: number,
  ) {
    const { sizes, tables } = tiling;
    [this.columns, this.rows, this.tiles] = [sizes[0], sizes[1], sizes[2] * sizes[3]];
    this.mapLength = mapLength(sizes);
    this.partStarts = new Int32Array(tables.length);
    this.starts = new Int32Array(tables.length);
  }

  loadPart(part: number): void {
    locatePart(this.tiling, part, this.partStarts);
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
    for (let column = 0; column < columns; column++) columnHeights[column] = 0;
    for (let k = ends[0]; k < ends[1]; k++) {
      const stride = maps[k * mapLength];
      for (let column = 0, at = starts[k]; column < columns; column++, at = (at + stride) | 0)
        columnHeights[column] += all[at];
    }
    return outer > -Infinity;
  }

  loadRow(row: number): void {
    const { starts, columns, mapLength } = this;
    const { heights: all, maps, ends } = this.tiling;
    let height = this.outer;
    for (let k = ends[1]; k < ends[2]; k++) height += all[starts[k] + maps[k * mapLength + 1 + row]];
    for (let column = 0; column < columns; column++) heights[column] = columnHeights[column] + height;
    for (let k = 0; k < ends[0]; k++) {
      const stride = maps[k * mapLength];
      let at = (starts[k] + maps[k * mapLength + 1 + row]) | 0;
      for (let column = 0; column < columns; column++, at = (at + stride) | 0) heights[column] += all[at];
    }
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
