// A sweep's result as figures: the methods' errors in the manner of the paper's first, and the observables.

import * as Plot from "@observablehq/plot";
import { InputError } from "../errors.ts";
import type { Statistics } from "../math/summary.ts";
import { SYMBOLS, axesOf, varyingAxes } from "../sweeps/results/axes.ts";
import type { AnyCellResult, AnySweepResult } from "../sweeps/results/result.ts";
import type { AxisName, FigureOptions } from "../sweeps/spec/spec.ts";
import { APPROXIMATIONS_SHOWN, BAND, figure, styleOf, type Panel } from "./figure.ts";
import type { Layout } from "./layout.ts";

export interface SweepFigure extends FigureOptions, Layout {
  /** By default the errors, or the observables if there are no methods. */
  show?: "errors" | "observables";
}

const MAX_PANELS = 100;

/** More curves than this go in panels of their own, and more points than this lose their symbols. */
const MAX_CURVES = 14;
const MAX_SYMBOLS = 16;

/** A logarithmic scale ends here, since an exact method's error is rounding. */
const SMALLEST = 1e-6;

/** A row of panels shows one setting's observables, if they are no more than this. */
const MAX_ROW = 6;

type Cell = AnyCellResult;
type Key = AxisName | "label";
type Curve = ({ x: number } & Partial<Statistics>)[];

const nameOf = (cell: Cell, keys: Key[]) =>
  keys
    .map((key) => (key === "label" ? cell.label : `${SYMBOLS[key]} = ${cell[key]}`))
    .filter(Boolean)
    .join(", ");

function groupBy(cells: Cell[], keys: Key[]): [string, Cell[]][] {
  const groups = new Map<string, Cell[]>();
  for (const cell of cells) {
    const name = nameOf(cell, keys);
    (groups.get(name) ?? groups.set(name, []).get(name)!).push(cell);
  }
  return [...groups];
}

/** What tells the curves apart. An axis that is tied to the others, as α can be to N and β, does not. */
function keysBeside(cells: Cell[], x: AxisName): Key[] {
  const count = (keys: Key[]) => groupBy(cells, keys).length;
  const label: Key[] = cells.some((cell) => cell.label) ? ["label"] : [];
  let keys: Key[] = varyingAxes(cells).filter((axis) => axis !== x && !(axis === "q" && x === "alpha"));
  const all = count([...label, ...keys, x]);
  for (const key of keys.toSorted((a, b) => count([b]) - count([a]))) {
    const fewer = keys.filter((each) => each !== key);
    if (count([...label, ...fewer, x]) === all) keys = fewer;
  }
  return [...label, ...keys];
}

/** A sweep's cells as curves against one axis. */
interface Chart {
  spec: AnySweepResult["spec"];
  cells: Cell[];
  x: AxisName;
  keys: Key[];
}

/** Panels are made only once their number is known to be within the limit. */
interface Sheet {
  series: string[];
  panels: (() => Omit<Panel, "x">)[];
  columns?: number;
  notes: string[];
}

const curveOf = (cells: Cell[], x: AxisName, of: (cell: Cell) => Partial<Statistics> | undefined): Curve =>
  cells
    .map((cell) => ({ x: cell[x]!, ...of(cell) }))
    .filter(({ mean }) => typeof mean === "number")
    .sort((a, b) => a.x - b.x);

/** The ticks of a logarithmic scale, which all the panels share. */
function decadesOver(values: number[]): number[] {
  const powers = values.map((value) => Math.log10(Math.max(value, SMALLEST)));
  const low = Math.floor(powers.reduce((least, power) => Math.min(least, power), 0));
  const high = Math.ceil(powers.reduce((most, power) => Math.max(most, power), low + 1));
  return Array.from({ length: high - low + 1 }, (_, k) => Number(`1e${low + k}`));
}

function errorSheet({ spec: { methods }, cells, x, keys }: Chart, log = false): Sheet {
  const labelOf = (some: Cell[]) =>
    [...new Set(some.map(({ absolute }) => (absolute ? "absolute error" : "Err")))].join(", or ");
  const values = cells.flatMap(({ errors }) =>
    Object.values(errors).flatMap(({ mean, median }) => (mean === null ? [] : [mean, median!])),
  );
  const decades = log ? decadesOver(values) : undefined;
  return {
    series: methods.map((name) => APPROXIMATIONS_SHOWN[name]),
    panels: groupBy(cells, keys).map(([title, some]) => () => {
      const curves = methods.map((name) => curveOf(some, x, (cell) => cell.errors[name]));
      return { title, ...errorPanel(curves, labelOf(some), decades) };
    }),
    notes: [
      ...(log ? [] : ["bars are ± sd"]),
      "dashes are medians",
      ...(log && values.some((value) => value < SMALLEST)
        ? [`${SMALLEST.toExponential()} stands for any less`]
        : []),
    ],
  };
}

function observableSheet({ spec, cells, x, keys }: Chart): Sheet {
  // Sizes share a panel, so that their curves can be seen to cross.
  const first = keys.find((key) => key === "n") ?? keys[0];
  const inPanel = first && groupBy(cells, [first]).length <= MAX_CURVES ? [first] : [];
  const names = groupBy(cells, inPanel).map(([name]) => name);
  const quantities = [...spec.observables, ...(cells[0].binder ? (["binder"] as const) : [])];
  const settings = groupBy(
    cells,
    keys.filter((key) => !inPanel.includes(key)),
  );
  return {
    series: inPanel.length > 0 ? names : [],
    panels: settings.flatMap(([title, some]) =>
      quantities.map((quantity) => () => {
        const groups = new Map(groupBy(some, inPanel));
        const of = (cell: Cell) => (quantity === "binder" ? cell.binder : cell.observables[quantity]);
        const marks = names.flatMap((name, k) => curveMarks(curveOf(groups.get(name) ?? [], x, of), k));
        return { title, y: { label: quantity === "binder" ? "Binder ratio" : quantity }, marks };
      }),
    ),
    columns: quantities.length > 2 && quantities.length <= MAX_ROW ? quantities.length : undefined,
    notes: [],
  };
}

/**
 * Draws a sweep against the last axis that varies. The options override those of its spec. In Node, pass a `document`
 * such as linkedom's.
 */
export function plotSweep(
  { spec, cells }: Pick<AnySweepResult, "spec" | "cells">,
  document: Document = globalThis.document,
  options: SweepFigure = {},
): SVGSVGElement {
  const {
    title = spec.title,
    log = spec.log,
    show = spec.methods.length > 0 ? "errors" : "observables",
  } = options;
  const x = options.x ?? spec.x ?? varyingAxes(cells).at(-1) ?? "n";
  if (!axesOf(cells).includes(x))
    throw new InputError(`x is ${x}, but the sweep's axes are ${axesOf(cells).join(", ")}`);
  const chart = { spec, cells, x, keys: keysBeside(cells, x) };
  const { series, panels, columns, notes } =
    show === "errors" ? errorSheet(chart, log) : observableSheet(chart);
  if (panels.length > MAX_PANELS)
    throw new InputError(`the figure would have ${panels.length} panels, but the limit is ${MAX_PANELS}`);

  const most = cells.reduce((count, { samples }) => Math.max(count, samples), 0);
  const models = `${cells.some(({ samples }) => samples < most) ? "up to " : ""}${most.toLocaleString("en")}`;
  const caption =
    most > 1 ? [`Means of ${models} models, in 95% bands`, ...notes].join("; ") : "One model a point";
  const xs = Float64Array.from(cells, (cell) => cell[x]!).sort();
  const made = panels.map((make) => ({ ...make(), x: { label: SYMBOLS[x], domain: [xs[0], xs.at(-1)] } }));
  return figure(document, caption, series, made, { heading: title, columns, width: options.width });
}

function curveMarks(points: Curve, series: number, clip = (value: number) => value, dx = 0): Plot.Markish[] {
  const { colour, symbol } = styleOf(series);
  const edge =
    (sign: number) =>
    ({ mean, se }: Curve[number]) =>
      clip(mean! + sign * BAND * (se ?? 0));
  const common = { x: "x", y: edge(0), stroke: colour, dx };
  return [
    Plot.areaY(points, { x: "x", y1: edge(-1), y2: edge(1), fill: colour, fillOpacity: 0.2, dx }),
    Plot.line(points, common),
    points.length <= MAX_SYMBOLS ? Plot.dot(points, { ...common, symbol, r: 3.5 }) : undefined,
  ];
}

function errorPanel(curves: Curve[], label: string, decades?: number[]): Pick<Panel, "y" | "marks"> {
  const log = decades !== undefined;
  // Err is never negative, and its heavy tail can make one sd dwarf every mean, so its bars are clipped.
  const tallest = curves.flat().reduce((most, { mean }) => Math.max(most, mean!), 0);
  const clip = (value: number) =>
    Math.max(Math.min(value, decades?.at(-1) ?? 2 * tallest), decades?.[0] ?? 0);
  const marks = curves.flatMap((points, k) => {
    const dx = log ? 0 : 4 * (k - (curves.length - 1) / 2);
    const common = { x: "x", stroke: styleOf(k).colour, dx };
    const end =
      (sign: number) =>
      ({ mean, sd }: Curve[number]) =>
        clip(mean! + sign * (sd ?? 0));
    return [
      log ? undefined : Plot.ruleX(points, { ...common, y1: end(-1), y2: end(1), strokeOpacity: 0.5 }),
      Plot.line(points, {
        ...common,
        y: ({ median }) => clip(median),
        strokeWidth: 1,
        strokeDasharray: "3,3",
      }),
      ...curveMarks(points, k, clip, dx),
    ];
  });
  return {
    y: log
      ? { label, type: "log", domain: [decades[0], decades.at(-1)], ticks: decades, tickFormat: ".0e" }
      : { label, zero: true },
    marks,
  };
}
