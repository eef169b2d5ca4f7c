import type { ResolvedSpec } from "./spec.ts";

/** The axes of a sweep, from the slowest to the fastest. */
export const SYMBOLS = { n: "N", alpha: "α", q: "q", beta: "β", mu: "μ", variance: "variance" };

export type AxisName = keyof typeof SYMBOLS;

export function varyingAxes(spec: ResolvedSpec): AxisName[] {
  return (Object.keys(SYMBOLS) as AxisName[]).filter((axis) => (spec[axis]?.length ?? 0) > 1);
}
