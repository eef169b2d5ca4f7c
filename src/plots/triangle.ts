// A model's couplings, as the lower triangle of a matrix.

import * as Plot from "@observablehq/plot";
import type { Couplings } from "../solve/couplings.ts";
import { styleOf, type Panel } from "./figure.ts";

const MAX_LETTERS = 14;
const MAX_TICKS = 40;

/** A scale of the variables' names, and the margin that they need. */
export function namesOf(
  labels: Couplings["labels"],
  most = MAX_TICKS,
): { scale: Plot.ScaleOptions; margin: number } {
  const names = labels.map((label) => {
    const letters = Array.from(String(label).replaceAll(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " "));
    return letters.length > MAX_LETTERS ? [...letters.slice(0, MAX_LETTERS - 1), "…"] : letters;
  });
  const domain = names.map((_, i) => i);
  const ticks = domain.filter((i) => i % Math.ceil(names.length / most) === 0);
  const scale = {
    domain,
    ticks,
    tickFormat: (i: number) => names[i].join(""),
    tickSize: 0,
    label: null,
    grid: false,
    nice: false,
    inset: 0,
  };
  return {
    scale: { type: "band", ...scale },
    margin: 12 + 6 * Math.max(0, ...names.map(({ length }) => length)),
  };
}

/** `marked` are some of the couplings, which get a dot. */
export function couplingPanel(
  { labels, couplings }: Couplings,
  title: string,
  marked: number[][] = [],
  ticks?: number,
): Panel {
  const reach = couplings.reduce((most, [, , J]) => Math.max(most, Math.abs(J)), 0) || 1;
  // Opacity, unlike a mixture with white, suits any background.
  const ink = {
    fill: ([, , J]: number[]) => styleOf(J > 0 ? 0 : 1).colour,
    fillOpacity: ([, , J]: number[]) => Math.abs(J) / reach,
  };
  const place = { x: ([i]: number[]) => i, y: ([, j]: number[]) => j };
  const key = [1, 0.5, 0, -0.5, -1].flatMap((share, k) => {
    const at = { frameAnchor: "top-right", dy: 8 + 15 * k } as const;
    return [
      Plot.dot([[0, 0, share * reach]], {
        ...at,
        ...ink,
        x: null,
        y: null,
        dx: -8,
        symbol: "square",
        r: 7.5,
      }),
      Plot.text([String(Number((share * reach).toPrecision(2)))], { ...at, dx: -22, lineAnchor: "middle" }),
    ];
  });
  const { scale, margin } = namesOf(labels, ticks);
  const isShort = margin <= 24 && Math.min(labels.length, ticks ?? MAX_TICKS) <= 16;
  return {
    title,
    x: { ...scale, tickRotate: isShort ? 0 : -90, ...(isShort && { label: "variable" }) },
    y: scale,
    margins: { marginLeft: margin, marginBottom: Math.max(margin, 40) },
    marks: [
      Plot.cell(couplings, { ...place, ...ink }),
      Plot.dot(marked, { ...place, r: 1.5, fill: "currentColor" }),
      ...key,
    ],
  };
}
