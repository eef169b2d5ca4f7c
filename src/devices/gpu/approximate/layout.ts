// How a model lies in `graphs` and `links`: the host's side of shaders/approximate/graph.wgsl and tables/graph.wgsl.

import type { Problem } from "../../../methods/approximate/problem.ts";
import { messageStarts } from "../../../models/factor-graph.ts";
import { certainly, countValues, hasSpins, type Graph } from "../../../models/graph.ts";
import type { Variant } from "../kernels.ts";
import { SPARSE_BLOCK, orderOf } from "./order.ts";

/** Models with one layout can share a submission. The sizes are the shaders' constants. */
export interface Layout {
  kind: "dense" | "sparse" | "tables";
  forbids?: boolean;
  sizes: Record<"N" | "VARIABLES" | "ROW" | "SLOTS" | "LINKS", number> &
    Partial<Record<"ORDERED" | "FACTORS" | "FACTOR_SLOTS" | "MESSAGES", number>>;
}

const roundUp = (size: number, unit: number) => unit * Math.ceil(size / unit);

/** Up to an eighth larger, so that similar models get one layout. */
const coarsen = (size: number, unit: number) =>
  roundUp(size + 1, Math.max(2 ** Math.floor(Math.log2(size + 1) - 3), unit));

export function denseLayout(n: number): Layout {
  const ROW = roundUp(Math.max(n, 1), 32);
  return { kind: "dense", sizes: { N: n, VARIABLES: n, ROW, SLOTS: ROW * ROW, LINKS: 0 } };
}

export function layoutOf(graph: Graph): Layout {
  const { n } = graph;
  if (hasSpins(graph)) {
    const layout = denseLayout(n);
    if (!graph.links) return layout;
    const [SLOTS, ORDERED] = [graph.couplings.length, orderOf(graph).length].map((size) =>
      coarsen(size, SPARSE_BLOCK),
    );
    return { kind: "sparse", sizes: { ...layout.sizes, SLOTS, ORDERED, LINKS: n + 1 + SLOTS + ORDERED } };
  }
  const N = countValues(graph);
  const [SLOTS, MESSAGES] = [graph.tables.length, messageStarts(graph).at(-1)!].map((size) =>
    coarsen(size, 512),
  );
  const [FACTORS, FACTOR_SLOTS] = [graph.tableStarts.length, graph.variables.length].map((size) =>
    coarsen(size, 64),
  );
  const LINKS = 2 * (n + 1 + FACTORS + 1) + 5 * FACTOR_SLOTS;
  const ROW = N + Math.max(N, MESSAGES);
  return {
    kind: "tables",
    forbids: graph.forbids,
    sizes: { N, VARIABLES: n, ROW, SLOTS, LINKS, FACTORS, FACTOR_SLOTS, MESSAGES },
  };
}

export const graphWords = ({ sizes: { ROW, SLOTS } }: Layout): number => 2 * ROW + SLOTS;

/** A kernel that reads models of this layout. */
export const onGraphs = ({ kind, forbids = false, sizes }: Layout, variant: Variant): Variant => ({
  ...variant,
  constants: { ...sizes, ...variant.constants },
  conditions: { DENSE: kind === "dense", TABLES: kind === "tables", FORBIDS: forbids, ...variant.conditions },
});

/** The shaders' mark of a forbidden entry. */
const FORBIDDEN = -1e30;

/** Each list, with its room and with what fills the rest of that. */
function listsOf({ sizes }: Layout, graph: Graph): [ArrayLike<number>, number, number?][] {
  const { n } = graph;
  if (hasSpins(graph)) {
    const { links } = graph;
    return links
      ? [
          [links.starts, n + 1],
          [links.neighbours, sizes.SLOTS],
          [orderOf(graph), sizes.ORDERED!, n],
        ]
      : [];
  }
  const { stateStarts, incidenceStarts, tableStarts, slotStarts, variables, strides, owners, incidence } =
    graph;
  return [
    [stateStarts, n + 1],
    [incidenceStarts, n + 1],
    [tableStarts, sizes.FACTORS! + 1, tableStarts.at(-1)],
    [slotStarts, sizes.FACTORS! + 1, slotStarts.at(-1)],
    ...[variables, strides, owners, incidence, messageStarts(graph)].map((list): [Int32Array, number] => [
      list,
      sizes.FACTOR_SLOTS!,
    ]),
  ];
}

export function packGraphs(layout: Layout, problems: Problem[]) {
  const { N, ROW, LINKS } = layout.sizes;
  const graphs = new Float32Array(problems.length * graphWords(layout));
  const links = new Uint32Array(problems.length * LINKS);
  let at = 0;
  problems.forEach(({ graph, best }, k) => {
    const own = graphs.subarray(k * graphWords(layout));
    own.set(certainly(graph, best), ROW);
    if (hasSpins(graph)) own.set(graph.fields);
    if (!hasSpins(graph))
      own.set(
        graph.tables.map((energy) => Math.max(energy, FORBIDDEN)),
        2 * ROW,
      );
    else if (graph.links) own.set(graph.couplings, 2 * ROW);
    else for (let i = 0; i < N; i++) own.set(graph.couplings.subarray(i * N, (i + 1) * N), (2 + i) * ROW);
    for (const [list, room, filler = 0] of listsOf(layout, graph)) {
      links.fill(filler, at + list.length, at + room).set(list, at);
      at += room;
    }
  });
  return LINKS > 0 ? { graphs, links } : { graphs };
}
