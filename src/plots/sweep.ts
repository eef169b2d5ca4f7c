// A sweep's result as figures: the methods' errors in the manner of the paper's first, and the observables.

import * as Plot from "@observablehq/plot";
import { InputError } from "../errors.ts";
import type { Statistics } from "../math/summary.ts";
import { SYMBOLS, axesOf, varyingAxes } from "../sweeps/results/axes.ts";
import type { AnyCellResult, AnySweepResult } from "../sweeps/results/result.ts";
import type { AxisName, FigureOptions } from "../sweeps/spec/spec.ts";
import { figure, styleOf, type Panel } from "./figure.ts";

export interface SweepFigure extends FigureOptions {
  /** By default the errors, or the observables if there are no methods. */
  show?: "errors" | "observables";
}

const MAX_PANELS = 100;

/** More curves than this go in panels of their own, and more points than this lose their symbols. */
const MAX_CURVES = 14;
const MAX_SYMBOLS = 16;

/** Standard errors in half of a 95% band. */
const BAND = 1.96;

/** A logarithmic scale spans no more than this, since an exact method's error is rounding. */
const LOG_RANGE = 1e6;

const PAPER_NAMES: Record<string, string> = { gradient: "gradient (A)", callen: "callen (B)" };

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
  const keys = keysBeside(cells, x);
  const curveOf = (some: Cell[], of: (cell: Cell) => Partial<Statistics> | undefined): Curve =>
    some
      .map((cell) => ({ x: cell[x]!, ...of(cell) }))
      .filter(({ mean }) => typeof mean === "number")
      .sort((a, b) => a.x - b.x);

  let series: string[];
  let panels: (() => Omit<Panel, "x">)[];
  if (show === "errors") {
    series = spec.methods.map((name) => PAPER_NAMES[name] ?? name);
    panels = groupBy(cells, keys).map(([title, some]) => () => ({
      title,
      ...errorPanel(
        spec.methods.map((name) => curveOf(some, (cell) => cell.errors[name])),
        some.every(({ absolute }) => absolute)
          ? "absolute error"
          : some.some(({ absolute }) => absolute)
            ? "Err, or absolute error"
            : "Err",
        log,
      ),
    }));
  } else {
    // Sizes share a panel, so that their curves can be seen to cross.
    const first = keys.find((key) => key === "n") ?? keys[0];
    const inPanel = first && groupBy(cells, [first]).length <= MAX_CURVES ? [first] : [];
    const names = groupBy(cells, inPanel).map(([name]) => name);
    const quantities = [...spec.observables, ...(cells[0].binder ? (["binder"] as const) : [])];
    series = inPanel.length > 0 ? names : [];
    panels = groupBy(
      cells,
      keys.filter((key) => !inPanel.includes(key)),
    ).flatMap(([title, some]) =>
      quantities.map((quantity) => () => {
        const groups = new Map(groupBy(some, inPanel));
        const of = (cell: Cell) => (quantity === "binder" ? cell.binder : cell.observables[quantity]);
        const marks = names.flatMap((name, k) => curveMarks(curveOf(groups.get(name) ?? [], of), k));
        return { title, y: { label: quantity === "binder" ? "Binder ratio" : quantity }, marks };
      }),
    );
  }
  if (panels.length > MAX_PANELS)
    throw new InputError(`the figure would have ${panels.length} panels, but the limit is ${MAX_PANELS}`);

  const models = `${cells.some(({ samples }) => samples < spec.samples) ? "up to " : ""}${spec.samples.toLocaleString("en")}`;
  const extras = show === "observables" ? "" : `; ${log ? "" : "bars are ± sd, "}dashes are medians`;
  const caption = `Means of ${models} ${spec.samples > 1 ? "models" : "model"} a point, in 95% bands${extras}`;
  const scale = { label: SYMBOLS[x] };
  return figure(
    document,
    caption,
    series,
    panels.map((make) => ({ ...make(), x: scale })),
    title,
  );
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

function errorPanel(curves: Curve[], label: string, log = false): Pick<Panel, "y" | "marks"> {
  // Err is never negative, and its heavy tail can make one sd dwarf every mean, so its bars are clipped.
  const tallest = curves.flat().reduce((most, { mean }) => Math.max(most, mean!), 0);
  const clip = (value: number) => Math.min(Math.max(value, log ? tallest / LOG_RANGE : 0), 2 * tallest);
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
  return { y: log && tallest > 0 ? { label, type: "log", tickFormat: "~g" } : { label, zero: true }, marks };
}
