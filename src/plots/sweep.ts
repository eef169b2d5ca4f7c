// A sweep's result as a figure in the manner of the paper's first.

import * as Plot from "@observablehq/plot";
import { InputError } from "../errors.ts";
import { SYMBOLS, varyingAxes } from "../sweeps/axes.ts";
import type { Statistics } from "../sweeps/summary.ts";
import type { CellResult, SweepResult } from "../sweeps/sweep.ts";

const SVG = "http://www.w3.org/2000/svg";
const PANEL = { width: 260, height: 220 };
const HEADER = 64;
const MAX_COLUMNS = 4;
const MAX_PANELS = 100;

/** Okabe and Ito's colours, which colour-blind readers can tell apart, each with a symbol of its own. */
const STYLES = [
  { colour: "#0072b2", symbol: "times" },
  { colour: "#d55e00", symbol: "square2" },
  { colour: "#009e73", symbol: "circle" },
  { colour: "#cc79a7", symbol: "triangle2" },
] as const;

const PAPER_NAMES: Record<string, string> = { gradient: "gradient (A)", callen: "callen (B)" };

interface Series {
  name: string;
  of(cell: CellResult): Statistics | undefined;
}

interface Panel {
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
    [...groups].map(([title, cells]): Panel => ({ title, cells, ...quantity })),
  );
  if (panels.length > MAX_PANELS)
    throw new InputError(`the figure would have ${panels.length} panels, but the limit is ${MAX_PANELS}`);

  const columns = Math.min(panels.length, MAX_COLUMNS);
  const width = Math.max(columns, 2) * PANEL.width;
  const height = HEADER + Math.ceil(panels.length / MAX_COLUMNS) * PANEL.height;
  const caption = `Mean ± sd over ${spec.samples.toLocaleString("en")} random models a point; dashed lines are medians`;
  const figure = element(document, "svg", {
    xmlns: SVG,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    color: "#222",
  });
  figure.append(
    element(document, "rect", { width, height, fill: "white" }),
    header(document, width, caption, errors),
  );
  panels.forEach((panel, k) => {
    const transform = `translate(${(k % MAX_COLUMNS) * PANEL.width} ${HEADER + Math.floor(k / MAX_COLUMNS) * PANEL.height})`;
    const group = element(document, "g", { transform });
    group.append(drawPanel(document, panel, x));
    figure.append(group);
  });
  return figure;
}

function element<Tag extends "svg" | "g" | "rect">(
  document: Document,
  tag: Tag,
  attributes: Record<string, string | number>,
) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return node;
}

/** Plot's own legends are HTML, so this one is drawn with marks. */
function header(document: Document, width: number, caption: string, series: Series[]): Element {
  const keys = series.flatMap(({ name }, k) => {
    const { colour, symbol } = STYLES[k % STYLES.length];
    const place = { frameAnchor: "left", dy: 14 } as const;
    return [
      Plot.dot([name], { ...place, dx: 22 + 120 * k, symbol, stroke: colour, r: 4 }),
      Plot.text([name], { ...place, dx: 34 + 120 * k, fontSize: 13 }),
    ];
  });
  const title = Plot.text([caption], { frameAnchor: "left", dx: 16, dy: -10, fontSize: 13 });
  return Plot.plot({ document, width, height: HEADER, margin: 0, marks: [title, ...keys] });
}

function drawPanel(
  document: Document,
  { title, cells, series, quantity }: Panel,
  x: keyof typeof SYMBOLS,
): Element {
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
    const { colour: stroke, symbol } = STYLES[k % STYLES.length];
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
  return Plot.plot({
    document,
    ...PANEL,
    marginTop: 30,
    marginBottom: 40,
    marginLeft: 48,
    x: { label: SYMBOLS[x], labelAnchor: "center", labelArrow: false, inset: 12, ticks: 5 },
    y: { label: quantity, labelArrow: false, grid: true, nice: true, ticks: 5, zero: quantity === "Err" },
    marks: [Plot.text([title], { frameAnchor: "top", dy: -22, fontSize: 13, fontWeight: "bold" }), ...marks],
  });
}
