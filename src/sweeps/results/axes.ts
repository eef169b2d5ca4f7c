import type { AnyAxes } from "../spec/grid.ts";
import { AXES, type AxisName } from "../spec/spec.ts";

export const SYMBOLS: Record<AxisName, string> = {
  n: "N",
  alpha: "α",
  q: "q",
  beta: "β",
  patterns: "patterns",
  mu: "μ",
  variance: "variance",
};

/** Every cell has the same ones. */
export const axesOf = ([cell]: AnyAxes[]): AxisName[] => AXES.filter((axis) => cell[axis] !== undefined);

/** As the user stated them: q and not α, if there is a q. */
export const statedAxes = (cells: AnyAxes[]): AxisName[] =>
  axesOf(cells).filter((axis) => axis !== "alpha" || cells[0].q === undefined);

export const varyingAxes = (cells: AnyAxes[]): AxisName[] =>
  statedAxes(cells).filter((axis) => cells.some((cell) => cell[axis] !== cells[0][axis]));
