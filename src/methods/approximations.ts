import { callen } from "./callen.ts";
import { gradient } from "./gradient.ts";
import { projection } from "./projection.ts";

/** Each name is a method of `solve` and of `sweep`, and has its GPU twin in shaders/methods/NAME.wgsl. */
export const approximations = {
  projection,
  gradient,
  callen,
};

export type ApproximationName = keyof typeof approximations;

export const APPROXIMATION_NAMES = Object.keys(approximations) as ApproximationName[];

export const isApproximation = (method: unknown): method is ApproximationName =>
  APPROXIMATION_NAMES.some((name) => name === method);

/** The cost of one model, in enumerated states that take as long. */
export function approximationCost(name: ApproximationName, n: number): number {
  return approximations[name].passes * n * (3 + n / 4);
}
