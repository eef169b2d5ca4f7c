// A fit as a figure: its couplings and fields, its moments against the data's, and the choice of q.

import * as Plot from "@observablehq/plot";
import type { CrossValidation } from "../fit/cross-validation.ts";
import type { Fit } from "../fit/fit.ts";
import { BAND, figure, styleOf, type Panel } from "./figure.ts";

const MAX_LETTERS = 14;
const MARGIN = 96;

/** Blue and orange, which colour-blind readers can tell apart, about white. */
function colourOf(share: number): string {
  const full = share > 0 ? [0, 90, 160] : [200, 80, 0];
  return `rgb(${full.map((channel) => Math.round(247 + Math.abs(share) * (channel - 247))).join()})`;
}

function namesOf({ labels }: Fit["model"]): Plot.ScaleOptions {
  const names = labels.map((label) =>
    Array.from(String(label).replaceAll(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ")),
  );
  const tickFormat = (i: number) =>
    (names[i].length > MAX_LETTERS ? [...names[i].slice(0, MAX_LETTERS - 1), "…"] : names[i]).join("");
  return {
    type: "band",
    domain: names.map((_, i) => i),
    ticks: names.map((_, i) => i),
    tickFormat,
    label: null,
    grid: false,
    nice: false,
    inset: 0,
  };
}

function couplingPanel({ model, standardErrors }: Fit): Panel {
  const reach = model.couplings.reduce((most, [, , J]) => Math.max(most, Math.abs(J)), 0) || 1;
  const clear = model.couplings.filter(
    ([, , J], k) => Math.abs(J) > BAND * (standardErrors?.couplings[k][2] ?? Infinity),
  );
  const place = { x: ([i]: number[]) => i, y: ([, j]: number[]) => j };
  const key = [1, 0.5, 0, -0.5, -1].flatMap((share, k) => {
    const at = { frameAnchor: "top-right", dy: 8 + 15 * k } as const;
    return [
      Plot.dot([0], { ...at, dx: -8, symbol: "square", r: 8, fill: colourOf(share) }),
      Plot.text([String(Number((share * reach).toPrecision(2)))], { ...at, dx: -22, lineAnchor: "middle" }),
    ];
  });
  return {
    title: standardErrors ? "Couplings; a dot is over 1.96 errors from 0" : "Couplings",
    x: { ...namesOf(model), tickRotate: -90 },
    y: namesOf(model),
    margins: { marginLeft: MARGIN, marginBottom: MARGIN },
    marks: [
      Plot.cell(model.couplings, { ...place, fill: ([, , J]) => colourOf(J / reach) }),
      Plot.dot(clear, { ...place, r: 1.5, fill: ([, , J]) => (Math.abs(J) > reach / 2 ? "white" : "black") }),
      ...key,
    ],
  };
}

function fieldPanel({ model, standardErrors }: Fit): Panel {
  const points = model.fields.map((h, y) => ({ h, y, bar: BAND * (standardErrors?.fields[y] ?? 0) }));
  return {
    title: standardErrors ? "Fields, with 95% intervals" : "Fields",
    x: { label: "h", grid: true },
    y: namesOf(model),
    margins: { marginLeft: MARGIN },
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
    title: "Held-out gain over q = 1, ± its error",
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
export function plotFit(fit: Fit, document: Document = globalThis.document): SVGSVGElement {
  const { model, method, q, rows, crossValidation } = fit;
  const panels = [
    couplingPanel(fit),
    fieldPanel(fit),
    momentPanel(fit),
    ...(crossValidation ? [choicePanel(crossValidation, q)] : []),
  ];
  const caption = `${rows.toLocaleString("en")} rows, fitted by ${method} at q = ${q}${fit.estimate ? "; this is the escort" : ""}`;
  const side = Math.max(380, 140 + 12 * model.labels.length);
  return figure(document, caption, ["means", "correlations"], panels, {
    columns: panels.length === 4 ? 2 : 3,
    size: { width: side, height: side },
  });
}
