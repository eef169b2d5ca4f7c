// One model's solutions as curves against β or α.

import * as Plot from "@observablehq/plot";
import type { AnySolution, Extras } from "../solve/solution.ts";
import { figure, styleOf, type Panel } from "./figure.ts";

const average = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Each is drawn if the solutions have it. */
const QUANTITIES: Record<string, (solution: AnySolution) => number | undefined> = {
  "log Z": ({ logZ }) => logZ,
  "mean energy": ({ energy }) => energy?.mean,
  "energy variance": ({ energy }) => energy?.variance,
  "Shannon entropy": ({ entropy }) => entropy,
  "Tsallis entropy": ({ tsallisEntropy }) => tsallisEntropy,
  "average of the means": ({ means }) => means && average(means),
  "average largest marginal": ({ marginals }) =>
    average(marginals.map((each) => each.reduce((a, b) => Math.max(a, b)))),
};

const SYMBOLS = { alpha: "α", beta: "β" };

/** Beyond this many points on a curve, their symbols would hide it. */
const MAX_DOTS = 30;

/**
 * Draws against whichever of β and α takes more values, with a curve for each value of the other, and the density of
 * states if there is one. In Node, pass a `document` such as linkedom's.
 */
export function plotSolutions(
  solutions: readonly AnySolution[],
  document: Document = globalThis.document,
): SVGSVGElement {
  const valuesOf = (axis: keyof typeof SYMBOLS) => [...new Set(solutions.map((each) => each[axis]))];
  const [x, other] =
    valuesOf("alpha").length > valuesOf("beta").length
      ? (["alpha", "beta"] as const)
      : (["beta", "alpha"] as const);
  const curves = valuesOf(other).map((value) =>
    solutions.filter((each) => each[other] === value).toSorted((a, b) => a[x] - b[x]),
  );

  const panels = Object.entries(QUANTITIES)
    .filter(([, y]) => solutions.some((each) => Number.isFinite(y(each))))
    .map(([title, y]): Panel => ({
      title,
      x: { label: SYMBOLS[x] },
      y: { label: null },
      marks: curves.flatMap((points, k) => {
        const { colour: stroke, symbol } = styleOf(k);
        return [
          Plot.line(points, { x, y, stroke }),
          points.length <= MAX_DOTS ? Plot.dot(points, { x, y, stroke, symbol, r: 3 }) : null,
        ];
      }),
    }));
  const [{ density, labels }] = solutions;
  if (density) panels.push(densityPanel(density));
  const caption = `${labels.length} variables, ${solutions.every(({ exact }) => exact) ? "exact" : "not exact"}`;
  const series = valuesOf(other).map((value) => `${SYMBOLS[other]} = ${Number(value.toPrecision(6))}`);
  return figure(document, caption, series, panels);
}

function densityPanel(density: NonNullable<Extras["density"]>): Panel {
  const points = density
    .filter(({ count }) => count > 0)
    .map((entry) => ({
      x: "energy" in entry ? entry.energy : (entry.from + entry.to) / 2,
      y: Math.log10(entry.count),
    }));
  // A fine grid has more levels than the panel has pixels.
  const shown = points.filter((_, k) => k % Math.ceil(points.length / 2000) === 0);
  return {
    title: "log₁₀ of the number of states",
    x: { label: "energy" },
    y: { label: null, zero: true },
    marks: [Plot.dot(shown, { x: "x", y: "y", r: 1.5, fill: "currentColor" })],
  };
}
