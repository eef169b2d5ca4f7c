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

/** w^q = w/ratio is a weight of the same form. At q = 0 it is the limit, which is 1 wherever w is not 0. */
export function escortOf({ r, slope, intercept }: Weight): Weight {
  const q = 1 - r || 1e-15;
  return { r: r / q, slope: slope * q, intercept };
}

/** Whether the weight leaves the cut-off with infinite slope, or like an escort with q < 0 grows towards it. */
export const isSteep = ({ r, slope }: Weight): boolean => r > 1 || slope < 0;

/** The exponent 1/r if it is whole and small enough for multiplications to give the power, or else 0. */
export function wholeExponent(r: number): number {
  const exponent = Math.round(1 / r);
  // α = 1/3 cannot be typed exactly.
  return !isNearBoltzmann(r) && Math.abs(exponent * r - 1) < 1e-15 ? exponent : 0;
}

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

/** The logarithm of the weight, which unlike the weight cannot underflow. A forbidden state has d = −Infinity. */
export function logWeightAt({ r, slope, intercept }: Weight, d: number): number {
  if (d === -Infinity) return d;
  if (r === 0) return slope * d;
  const ratio = intercept + r * slope * d;
  return ratio > 0 ? (intercept === 1 ? Math.log1p(r * slope * d) : Math.log(ratio)) / r : -Infinity;
}

/** The inverse of `weightAt`. */
export function argumentWithWeight(r: number, weight: number): number {
  if (!isNearBoltzmann(r)) return weight ** r;
  return 1 - (r === 0 ? Math.log(weight) : Math.expm1(r * Math.log(weight)) / r);
}

/** The d below which the weight is less than `small`. */
export function heightWithWeight(weight: Weight, small: number): number {
  const { start, step } = argumentOf(weight);
  // Two units of slack cover the rounding in this height.
  return weight.slope > 0 ? (argumentWithWeight(weight.r, small) - start) / step - 2 : -Infinity;
}

/** The ratio of the weight's Taylor coefficient k + 1 about y to its coefficient k. */
export function taylorRatio(r: number, y: number, k: number): number {
  return (1 - k * r) / ((k + 1) * (isNearBoltzmann(r) ? r * (y - 1) - 1 : r * y));
}
