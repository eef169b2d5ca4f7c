// The mean-field methods spend most of their time in tanh and atanh, and Math's are several times slower
// than a table. Zero is a tabulated point, so tiny arguments keep their relative accuracy.

import { staggered, storeCubic } from "./tables.ts";

const POINTS_PER_UNIT = 512;

/** Beyond this, tanh rounds to ±1. */
const REACH = 20;

/** Four coefficients for each point: the Taylor cubic of tanh there. */
const [a0, a1, a2, a3] = staggered(4 * (2 * REACH * POINTS_PER_UNIT + 1), 4);
const atanhs = new Float64Array(2 * POINTS_PER_UNIT + 1);
let filled = false;

/** Call this before the functions below. It takes a few milliseconds once, which an exact solve need not pay. */
export function fillHyperbolicTables(): void {
  if (filled) return;
  filled = true;
  for (let point = 0; point <= 2 * REACH * POINTS_PER_UNIT; point++) {
    const x = point / POINTS_PER_UNIT - REACH;
    const value = Math.tanh(x);
    const slope = 1 - value * value;
    storeCubic(a0, 4 * point, x, value, slope, -value * slope, slope * (value * value - 1 / 3));
  }
  for (let point = 0; point < atanhs.length; point++) atanhs[point] = Math.atanh(point / POINTS_PER_UNIT - 1);
}

/** Within 2e-13. */
export const tanh = (x: number): number => {
  if (!(Math.abs(x) < REACH)) return Math.sign(x);
  const at = (x * POINTS_PER_UNIT + (REACH * POINTS_PER_UNIT + 0.5)) << 2;
  return a0[at] + x * a1[at] + x * x * (a2[at] + x * a3[at]);
};

/** By the addition formula from the nearest tabulated point, with a series for the remainder. */
export const atanh = (x: number): number => {
  if (!(Math.abs(x) < 0.9)) return Math.atanh(x);
  const point = (x * POINTS_PER_UNIT + (POINTS_PER_UNIT + 0.5)) | 0;
  const nearest = point * (1 / POINTS_PER_UNIT) - 1;
  const d = (x - nearest) / (1 - x * nearest);
  return atanhs[point] + d + d * d * d * (1 / 3 + d * d * (1 / 5));
};

/** Several times faster than Math's for an argument from −0.9 to 18. */
export const log1p = (z: number): number => (z > -0.9 && z < 18 ? 2 * atanh(z / (2 + z)) : Math.log1p(z));

/** Accurate for tiny and for huge arguments. */
export function logCosh(x: number): number {
  const size = Math.abs(x);
  const slope = tanh(size);
  return size < 0.5 ? -Math.log1p(-slope * slope) / 2 : size - Math.log1p(slope);
}
