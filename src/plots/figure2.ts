// The paper's second figure.

import * as Plot from "@observablehq/plot";
import type { Figure2 } from "../sweeps/figure2.ts";
import { figure, styleOf, type Panel } from "./figure.ts";
import type { Layout } from "./layout.ts";

type Point = Figure2["points"][number];

/** The means against the coupling, and their errors. In Node, pass a `document` such as linkedom's. */
export function plotFigure2(
  { alpha, H, points }: Figure2,
  document: Document = globalThis.document,
  layout: Layout = {},
): SVGSVGElement {
  const curves: [string, (point: Point) => number][] = [
    ["exact", ({ direct }) => direct],
    ["mean field", ({ meanField }) => meanField],
    ...Object.keys(points[0].projection).map((n): (typeof curves)[number] => [
      `n = ${n}`,
      ({ projection }) => projection[Number(n)],
    ]),
  ];
  const sorted = points.toSorted((a, b) => a.J - b.J);
  const marked = sorted.filter((_, k) => k % Math.ceil(sorted.length / 9) === 0);
  const panel = (title: string, origin: (point: Point) => number): Panel => ({
    title,
    x: { label: "J" },
    y: { label: null },
    marks: curves.flatMap(([, meanOf], k) => {
      const { colour: stroke, symbol } = styleOf(k);
      const common = { x: "J", y: (point: Point) => meanOf(point) - origin(point), stroke };
      return [
        Plot.line(sorted, { ...common, strokeWidth: k === 0 ? 3 : 1.2 }),
        Plot.dot(marked, { ...common, symbol, r: 3 }),
      ];
    }),
  });
  return figure(
    document,
    `Two spins at α = ${alpha} and H = ${H}, projected with the index α′ = 1 − (1 − α)n`,
    curves.map(([name]) => name),
    [panel("mean of a spin", () => 0), panel("its error", ({ direct }) => direct)],
    layout,
  );
}
