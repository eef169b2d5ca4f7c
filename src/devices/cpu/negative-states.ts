// Finds states whose energy is below zero.

import type { SpinModel } from "../../models/spin-model.ts";
import { columnHeights, fillInner, inner, innerLows, loadTile, rowHeights, shapeTile } from "./spin-tile.ts";

export interface Negative {
  /** A bit 1 is the spin +1. */
  state: number;
  energy: number;
}

const TILE_BITS = 10;

export const lowestOf = (found: Negative[], count: number): Negative[] =>
  found.toSorted((a, b) => a.energy - b.energy).slice(0, count);

/** Up to `count` of them, the lowest first, and no two from one row of a tile. */
export function negativeStates({ model, count }: { model: SpinModel; count: number }): Negative[] {
  const shape = shapeTile(model.n, TILE_BITS);
  const { tileBits, rows, columns } = shape;
  const found: Negative[] = [];
  fillInner(model, shape);
  for (let tile = 0; tile < 2 ** (model.n - tileBits); tile++) {
    const reach = loadTile(model, shape, tile);
    for (let row = 0; row < rows; row++) {
      if (rowHeights[row] + innerLows[row] - reach >= 0) continue;
      let [lowest, place] = [-rowHeights[row], -1];
      for (let column = 0, at = row * columns; column < columns; column++, at++) {
        const height = inner[at] + columnHeights[column];
        if (height >= lowest) continue;
        lowest = height;
        place = at;
      }
      if (place >= 0) found.push({ state: tile * 2 ** tileBits + place, energy: lowest + rowHeights[row] });
    }
  }
  return lowestOf(found, count);
}
