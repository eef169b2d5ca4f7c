// A fit as a figure: its couplings and fields, its moments against the data's, and the choice of q.

import * as Plot from "@observablehq/plot";
import type { CrossValidation } from "../fit/cross-validation.ts";
import type { Fit } from "../fit/fit.ts";
import { couplingPanel, namesOf } from "./triangle.ts";
import { BAND, figure, styleOf, type Panel } from "./figure.ts";
import type { Layout } from "./layout.ts";

function fieldPanel({ model, standardErrors }: Fit): Panel {
  const { scale, margin } = namesOf(model.labels);
  const points = model.fields.map((h, y) => ({ h, y, bar: BAND * (standardErrors?.fields[y] ?? 0) }));
  return {
    title: standardErrors ? "Fields, with 95% intervals" : "Fields",
    x: { label: "h", grid: true },
    y: scale,
    margins: { marginLeft: margin },
    marks: [
      Plot.ruleX([0]),
      Plot.ruleY(points, { y: "y", x1: ({ h, bar }) => h - bar, x2: ({ h, bar }) => h + bar }),
      Plot.dot(points, { x: "h", y: "y", r: 2.5, fill: "currentColor" }),
    ],
  };
}

function momentPanel({ moments: { data, model } }: Fit): Panel {
  const series = [
    data.means.map((mean, i) => [mean, model.means[i]]),
    data.correlations.map(([, , value], k) => [value, model.correlations[k][2]]),
  ];
  return {
    title: "Moments",
    x: { label: "data", domain: [-1, 1], inset: 0, grid: true },
    y: { label: "model", domain: [-1, 1] },
    marks: [
      Plot.line(
        [
          [-1, -1],
          [1, 1],
        ],
        { strokeOpacity: 0.3 },
      ),
      ...[1, 0].map((k) => Plot.dot(series[k], { stroke: styleOf(k).colour, symbol: styleOf(k).symbol })),
    ],
  };
}

function choicePanel({ candidates }: CrossValidation, chosen: number): Panel {
  const points = candidates.filter(({ gain }) => Number.isFinite(gain));
  return {
    title: "Held-out gain over q = 1",
    x: { label: "q" },
    y: { label: "nats a row" },
    marks: [
      Plot.ruleY([0]),
      Plot.ruleX(points, {
        x: "q",
        y1: (each) => each.gain - each.standardError,
        y2: (each) => each.gain + each.standardError,
      }),
      Plot.line(points, { x: "q", y: "gain", strokeOpacity: 0.4 }),
      Plot.dot(points, {
        x: "q",
        y: "gain",
        stroke: "currentColor",
        fillOpacity: ({ q }) => Number(q === chosen),
        fill: "currentColor",
        r: 4,
      }),
    ],
  };
}

/** In Node, pass a `document` such as linkedom's. */
export function plotFit(
  fit: Fit,
  document: Document = globalThis.document,
  layout: Layout = {},
): SVGSVGElement {
  const { model, method, q, rows, standardErrors, crossValidation } = fit;
  const clear = model.couplings.filter(
    ([, , J], k) => Math.abs(J) > BAND * (standardErrors?.couplings[k][2] ?? Infinity),
  );
  const panels = [
    couplingPanel(model, standardErrors ? "Couplings, dotted if clear of 0" : "Couplings", clear),
    fieldPanel(fit),
    momentPanel(fit),
    ...(crossValidation ? [choicePanel(crossValidation, q)] : []),
  ];
  const caption = `${rows.toLocaleString("en")} rows, fitted by ${method} at q = ${q}${fit.estimate ? "; this is the escort" : ""}`;
  const side = Math.max(380, 140 + 12 * model.labels.length);
  return figure(document, caption, ["means", "correlations"], panels, {
    columns: panels.length === 4 ? 2 : 3,
    size: { width: side, height: side },
    ...layout,
  });
}
