// Figure 2 of Toyoizumi and Aihara (2006): how the projection of two spins depends on its index.

import { InputError } from "../errors.ts";
import { axis, number, real, record, validate, whole, type Axis } from "../formats/validate.ts";
import {
  directMean,
  meanFieldMean,
  powerOf,
  projectedMean,
  smallestOf,
} from "../methods/approximate/two-spins.ts";

/** The bracket is 1 + H(x₁ + x₂) + J·x₁x₂. */
export interface Figure2Options {
  /** Below 1. Default 0.6. */
  alpha?: number;
  /** H. Default 0.1. */
  field?: number;
  /** J. By default from −0.75 to 0.95. */
  coupling?: Axis;
  /** The n of each index α′ = 1 − (1 − α)n. By default from 1 to 7. */
  orders?: Axis;
}

export interface Figure2 {
  alpha: number;
  H: number;
  /** Each spin's mean: exact, by the mean-field Callen identity, and by the projection of each order. */
  points: { J: number; direct: number; meanField: number; projection: Record<number, number> }[];
}

const MAX_MEANS = 10_000;

/** Below this share of its terms, rounding would decide a bracket's power. */
const RESOLVED = 1e-13;

const schema = record({
  alpha: number("a number from −100 up to but not including 1", (value) => value >= -100 && value < 1),
  field: real,
  coupling: axis(real),
  orders: axis(whole(1, 100)),
});

export function figure2(options: Figure2Options = {}): Figure2 {
  const given = validate(schema, options, "the options");
  const defaults = validate(schema, { coupling: "-0.75:0.95:0.05", orders: "1:7" }, "the options");
  const { alpha = 0.6, field: H = 0.1, coupling = defaults.coupling!, orders = defaults.orders! } = given;
  if (coupling.length * orders.length > MAX_MEANS)
    throw new InputError(
      `the figure may have ${MAX_MEANS} projections, one for each coupling and order: shorten a list`,
    );
  const r = (1 - alpha) / 2;
  const points = coupling.map((J) => {
    const bracket = { c: 1, H, J };
    if (!(smallestOf(bracket) > 0))
      throw new InputError(
        `the coupling ${J} leaves a bracket that is not positive: with this field it must lie between ${Number((2 * Math.abs(H) - 1).toPrecision(12))} and 1`,
      );
    const lost = orders.find((n) => smallestOf(bracket) ** n < RESOLVED * powerOf(bracket, n).c);
    if (lost)
      throw new InputError(
        `at the coupling ${J} the recurrences lose the smallest bracket by order ${lost}: choose lower orders`,
      );
    const projection = Object.fromEntries(orders.map((n) => [n, projectedMean(bracket, r, n)]));
    return { J, direct: directMean(bracket, r), meanField: meanFieldMean(bracket, r), projection };
  });
  return { alpha, H, points };
}
