// The weight function on the CPU. Twin of shaders/common/weight.wgsl.

/**
 * A state's weight relative to the likeliest state's, from its energy d measured from some origin:
 * (intercept + r·slope·d)₊^(1/r). Near α = 1 the origin is the likeliest state, and the intercept 1.
 */
export interface Weight {
  r: number;
  slope: number;
  intercept: number;
}

/** Past an exponent of 24 the power magnifies the bracket's rounding too much, and log1p takes over. */
export const isNearBoltzmann = (r: number): boolean => Math.abs(r) < 1 / 24;

/**
 * The weight depends on one argument, y = start + step·d, which is 1 at the likeliest state. It is the
 * ratio of brackets, or near α = 1, where that ratio barely moves, 1 + slope·|d|.
 */
export function argumentOf({ r, slope, intercept }: Weight): { start: number; step: number } {
  return { start: intercept, step: isNearBoltzmann(r) ? -slope : r * slope };
}

export function weightAt(r: number, y: number): number {
  if (!isNearBoltzmann(r)) return y > 0 ? Math.exp(Math.log(y) / r) : 0;
  if (r === 0) return Math.exp(1 - y);
  return r * (1 - y) > -1 ? Math.exp(Math.log1p(r * (1 - y)) / r) : 0;
}

/** The inverse of `weightAt`. */
export function argumentWithWeight(r: number, weight: number): number {
  if (!isNearBoltzmann(r)) return weight ** r;
  return 1 - (r === 0 ? Math.log(weight) : Math.expm1(r * Math.log(weight)) / r);
}

/** The ratio of the weight's Taylor coefficient k + 1 about y to its coefficient k. */
export function taylorRatio(r: number, y: number, k: number): number {
  return (1 - k * r) / ((k + 1) * (isNearBoltzmann(r) ? r * (y - 1) - 1 : r * y));
}
