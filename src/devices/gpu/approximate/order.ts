// The order in which shaders/approximate/walk/sparse.wgsl takes a model's spins.

import { startsOf } from "../../../models/factor-graph.ts";
import type { SpinGraph } from "../../../models/spin-graph.ts";

/** The most spins that it takes at once. */
export const SPARSE_BLOCK = 256;

const orders = new WeakMap<object, Uint32Array>();

/** The spins by colour, each colour in whole blocks, where no two neighbours have one colour. Spare places hold n. */
export function orderOf({ n, links }: SpinGraph): Uint32Array {
  const known = orders.get(links!);
  if (known) return known;
  const { starts, neighbours } = links!;
  const colours = new Int32Array(n);
  const barredFor = new Int32Array(n + 1).fill(-1);
  const sizes: number[] = [];
  for (let i = 0; i < n; i++) {
    for (let slot = starts[i]; slot < starts[i + 1] && neighbours[slot] < i; slot++)
      barredFor[colours[neighbours[slot]]] = i;
    while (barredFor[colours[i]] === i) colours[i]++;
    sizes[colours[i]] = (sizes[colours[i]] ?? 0) + 1;
  }
  const next = startsOf(sizes.map((size) => SPARSE_BLOCK * Math.ceil(size / SPARSE_BLOCK)));
  const order = new Uint32Array(next.at(-1)!).fill(n);
  for (let i = 0; i < n; i++) order[next[colours[i]]++] = i;
  orders.set(links!, order);
  return order;
}
