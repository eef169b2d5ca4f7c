// A sweep's result as a figure in the manner of the paper's first.

import * as Plot from "@observablehq/plot";
import { InputError } from "../errors.ts";
import { SYMBOLS, varyingAxes } from "../sweeps/axes.ts";
import type { Statistics } from "../math/summary.ts";
import type { CellResult, SweepResult } from "../sweeps/sweep.ts";
import { figure, styleOf, type Panel } from "./figure.ts";

const MAX_PANELS = 100;

const PAPER_NAMES: Record<string, string> = { gradient: "gradient (A)", callen: "callen (B)" };

interface Series {
  name: string;
  of(cell: CellResult): Statistics | undefined;
}

interface Facet {
  title: string;
  cells: CellResult[];
  series: Series[];
  quantity: string;
}

/**
 * Draws the methods' errors, or the observables if there are no methods, against the last axis that
 * varies, with a panel for each setting of the others. In Node, pass a `document` such as linkedom's.
 */
export function plotSweep(
  { spec, cells }: SweepResult,
  document: Document = globalThis.document,
): SVGSVGElement {
  const others = varyingAxes(spec);
  const x = others.pop() ?? "n";
  const groups = new Map<string, CellResult[]>();
  for (const cell of cells) {
    const title = others.map((axis) => `${SYMBOLS[axis]} = ${cell[axis]}`).join(", ");
    groups.set(title, [...(groups.get(title) ?? []), cell]);
  }

  const errors = spec.methods.map((name): Series => ({
    name: PAPER_NAMES[name] ?? name,
    of: (cell) => cell.errors[name],
  }));
  const quantities =
    errors.length > 0
      ? [{ quantity: "Err", series: errors }]
      : spec.observables.map((name) => ({
          quantity: name,
          series: [{ name, of: (cell: CellResult) => cell.observables[name] }],
        }));
  const panels = quantities.flatMap((quantity) =>
    [...groups].map(([title, cells]): Facet => ({ title, cells, ...quantity })),
  );
  if (panels.length > MAX_PANELS)
    throw new InputError(`the figure would have ${panels.length} panels, but the limit is ${MAX_PANELS}`);

  const caption = `Mean ± sd over ${spec.samples.toLocaleString("en")} random models a point; dashed lines are medians`;
  return figure(
    document,
    caption,
    errors.map(({ name }) => name),
    panels.map((facet) => panelOf(facet, x)),
  );
}

function panelOf({ title, cells, series, quantity }: Facet, x: keyof typeof SYMBOLS): Panel {
  const curves = series.map((each) =>
    cells
      .flatMap((cell) => {
        const { mean = null, sd, median } = each.of(cell) ?? {};
        return mean === null ? [] : [{ x: cell[x]!, mean, sd: sd ?? 0, median }];
      })
      .toSorted((a, b) => a.x - b.x),
  );
  // Err is never negative, and its heavy tail can make one sd dwarf every mean, so its bars are clipped.
  const tallest = curves.flat().reduce((most, { mean }) => Math.max(most, mean), 0);
  const clip = (value: number) => (quantity === "Err" ? Math.min(Math.max(value, 0), 2 * tallest) : value);
  const marks = curves.flatMap((points, k) => {
    const { colour: stroke, symbol } = styleOf(k);
    const common = { x: "x", stroke, dx: 4 * (k - (curves.length - 1) / 2) };
    return [
      Plot.ruleX(points, {
        ...common,
        y1: (p) => clip(p.mean - p.sd),
        y2: (p) => clip(p.mean + p.sd),
        strokeOpacity: 0.5,
      }),
      Plot.line(points, { ...common, y: "median", strokeWidth: 1, strokeDasharray: "3,3" }),
      Plot.line(points, { ...common, y: "mean" }),
      Plot.dot(points, { ...common, y: "mean", symbol, r: 3.5 }),
    ];
  });
  return { title, x: { label: SYMBOLS[x] }, y: { label: quantity, zero: quantity === "Err" }, marks };
}
