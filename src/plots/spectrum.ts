// The weight function over the density of states, and the distribution of energy that is their product.

import * as Plot from "@observablehq/plot";
import type { Spectrum } from "../solve/spectrum.ts";
import { figure, styleOf, type Panel } from "./figure.ts";
import type { Layout } from "./layout.ts";

type Bin = Spectrum["bins"][number];

/** In Node, pass a `document` such as linkedom's. */
export function plotSpectrum(
  { bins, weights, cutOff }: Spectrum,
  document: Document = globalThis.document,
  layout: Layout = {},
): SVGSVGElement {
  const styles = [
    { colour: "#8a8f98", symbol: "square" },
    { colour: styleOf(1).colour, symbol: "circle" },
    { colour: styleOf(0).colour, symbol: "square" },
  ] as const;
  function bars(key: "states" | "probability", fill: string, fillOpacity: number) {
    const tallest = Math.max(...bins.map((bin) => bin[key]));
    return Plot.rectY(bins, {
      x1: "from",
      x2: "to",
      y: (bin: Bin) => bin[key] / tallest,
      fill,
      fillOpacity,
      insetLeft: 0.25,
      insetRight: 0.25,
    });
  }
  const edges = cutOff === undefined ? [] : [cutOff];
  const side = weights[0][1] > 0 ? 1 : -1;
  const panel: Panel = {
    title: "",
    x: { label: "energy H", inset: 0 },
    y: { label: "share of its peak", domain: [0, 1] },
    marks: [
      bars("states", styles[0].colour, 0.45),
      bars("probability", styles[2].colour, 0.7),
      Plot.line(weights, { stroke: styles[1].colour, strokeWidth: 2.5 }),
      Plot.ruleX(edges, { strokeDasharray: "3,3" }),
      Plot.text(edges, {
        x: (edge) => edge,
        frameAnchor: "top",
        dy: -14,
        dx: 3 * side,
        textAnchor: side > 0 ? "start" : "end",
        text: () => (side > 0 ? "cut off →" : "← cut off"),
      }),
    ],
  };
  return figure(document, "", ["states", "weight", "probability"], [panel], {
    size: { width: 340, height: 340 },
    styles,
    ...layout,
  });
}
