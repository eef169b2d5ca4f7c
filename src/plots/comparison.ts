// Approximate means against true ones.

import * as Plot from "@observablehq/plot";
import { APPROXIMATIONS_SHOWN, figure, styleOf } from "./figure.ts";
import type { Layout } from "./layout.ts";
import type { Comparison } from "../solve/compare.ts";

/** In Node, pass a `document` such as linkedom's. */
export function plotComparison(
  comparisons: readonly Comparison[],
  document: Document = globalThis.document,
  layout: Layout = {},
): SVGSVGElement {
  const methods = Object.keys(APPROXIMATIONS_SHOWN);
  const scale = { domain: [-1, 1], inset: 6, grid: true };
  const marks = [
    Plot.line(
      [
        [-1, -1],
        [1, 1],
      ],
      { strokeOpacity: 0.4 },
    ),
    ...comparisons.map(({ method, means }) => {
      const { colour, symbol } = styleOf(Math.max(methods.indexOf(method), 0));
      return Plot.dot(means, { stroke: colour, symbol, r: 3.5 });
    }),
  ];
  const panel = { title: "", x: { label: "true mean", ...scale }, y: { label: "estimate", ...scale }, marks };
  return figure(document, "", Object.values(APPROXIMATIONS_SHOWN), [panel], {
    size: { width: 340, height: 340 },
    ...layout,
  });
}
