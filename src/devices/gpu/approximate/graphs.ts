// The host's side of shaders/approximate/graph.wgsl.

import type { Problem } from "../../../methods/approximate/problem.ts";
import type { SpinGraph } from "../../../models/spin-graph.ts";

/** What a kernel needs to know of a model. Models with one layout can share a submission. */
export interface Layout {
  n: number;
  dense: boolean;
  /** Floats in a row, and for the couplings. */
  row: number;
  slots: number;
  /** The length of a sparse model's order. */
  ordered: number;
}

/** The most spins that a sparse pass takes at once. */
export const SPARSE_BLOCK = 256;

const roundUp = (size: number, unit: number) => unit * Math.ceil(size / unit);

/** Up to an eighth larger, so that similar models get one layout. */
const coarsen = (size: number) => roundUp(size, Math.max(2 ** Math.floor(Math.log2(size) - 3), SPARSE_BLOCK));

export function denseLayout(n: number): Layout {
  const row = roundUp(Math.max(n, 1), 32);
  return { n, dense: true, row, slots: row * row, ordered: 0 };
}

export function layoutOf(graph: SpinGraph): Layout {
  const layout = denseLayout(graph.n);
  if (!graph.links) return layout;
  return {
    ...layout,
    dense: false,
    slots: coarsen(graph.couplings.length + 1),
    ordered: coarsen(orderOf(graph).length),
  };
}

export const graphWords = ({ row, slots }: Layout): number => 2 * row + slots;

export const linkWords = ({ n, dense, slots, ordered }: Layout): number =>
  dense ? 0 : n + 1 + slots + ordered;

const orders = new WeakMap<object, Uint32Array>();

/** The spins by colour, each colour in whole blocks, where no two neighbours have one colour. */
function orderOf({ n, links }: SpinGraph): Uint32Array {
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
  let length = 0;
  const next = sizes.map((size) => (length += roundUp(size, SPARSE_BLOCK)) - roundUp(size, SPARSE_BLOCK));
  const order = new Uint32Array(length).fill(n);
  for (let i = 0; i < n; i++) order[next[colours[i]]++] = i;
  orders.set(links!, order);
  return order;
}

export function packGraphs(layout: Layout, problems: Problem<SpinGraph>[]) {
  const { n, dense, row, slots } = layout;
  const graphs = new Float32Array(problems.length * graphWords(layout));
  const links = new Uint32Array(problems.length * linkWords(layout)).fill(n);
  problems.forEach(({ graph, best }, k) => {
    const [first, firstLink] = [k * graphWords(layout), k * linkWords(layout)];
    graphs.set(graph.fields, first);
    graphs.set(best, first + row);
    if (dense) {
      for (let i = 0; i < n; i++)
        graphs.set(graph.couplings.subarray(i * n, (i + 1) * n), first + (2 + i) * row);
      return;
    }
    graphs.set(graph.couplings, first + 2 * row);
    links.set(graph.links!.starts, firstLink);
    links.set(graph.links!.neighbours, firstLink + n + 1);
    links.set(orderOf(graph), firstLink + n + 1 + slots);
  });
  return dense ? { graphs } : { graphs, links };
}
