// Each parameter's posterior with the three estimates, and the mixture beside its projection.

import * as Plot from "@observablehq/plot";
import type { Bayes } from "../bayes/bayes.ts";
import { figure, styleOf, type Panel } from "./figure.ts";

/** In Node, pass a `document` such as linkedom's. */
export function plotBayes(result: Bayes, document: Document = globalThis.document): SVGSVGElement {
  const { parameters, posterior, mixture, rows, connection, mle, projected, firstOrder } = result;
  const panels = posterior.map(({ density, interval: [low, high] }, a): Panel => ({
    title: `Posterior of ${parameters[a]}`,
    x: { label: parameters[a] },
    y: { label: "density", zero: true },
    marks: [
      Plot.areaY(
        density.filter(([value]) => value >= low && value <= high),
        { x: "0", y: "1", fillOpacity: 0.1 },
      ),
      Plot.line(density),
      ...[projected, firstOrder, mle].flatMap((estimate, k) => {
        const { colour: stroke, symbol } = styleOf(k);
        const at = estimate ? [estimate[a]] : [];
        return [
          Plot.ruleX(at, { stroke }),
          Plot.dotX(at, { stroke, symbol, frameAnchor: "bottom", dy: -8 - 12 * k, r: 4 }),
        ];
      }),
    ],
  }));
  const { outcomes, values, projectedValues } = mixture;
  const ofSpins = Array.isArray(outcomes[0]);
  const curve = (ys: number[]) => ys.map((y, k) => [ofSpins ? k : outcomes[k], y]);
  const { colour, symbol } = styleOf(0);
  if (outcomes.length > 0)
    panels.push({
      title: "Mixture, and its projection",
      x: {
        label: ofSpins ? "state, as a binary number" : "x",
        ...(outcomes.length <= 5 && { ticks: curve(values).map(([x]) => x), tickFormat: String }),
      },
      y: { label: "p(x)", zero: true },
      marks:
        outcomes.every(Number.isInteger) || ofSpins
          ? [
              Plot.ruleX(curve(values), { x: "0", y: "1", strokeWidth: 2 }),
              Plot.dot(curve(projectedValues), { stroke: colour, symbol }),
            ]
          : [
              Plot.line(curve(values)),
              Plot.line(curve(projectedValues), { stroke: colour, strokeDasharray: "4,3" }),
            ],
    });
  const prior =
    connection === null
      ? "a given prior"
      : connection === 0
        ? "Jeffreys's prior"
        : `the α-parallel prior at α = ${connection}`;
  const caption = `${rows.toLocaleString("en")} rows, under ${prior}; 95% is shaded`;
  return figure(document, caption, ["projected Bayes", "first order", "maximum likelihood"], panels);
}
