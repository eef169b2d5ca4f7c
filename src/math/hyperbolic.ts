// The mean-field methods spend most of their time in tanh and atanh, and Math's are several times slower
// than a table. Zero is a tabulated point, so tiny arguments keep their relative accuracy.

const POINTS_PER_UNIT = 512;

/** Beyond this, tanh rounds to ±1. */
const REACH = 20;

/** Four coefficients for each point: the Taylor cubic of tanh there, in powers of the argument itself. */
const cubics = new Float64Array(2 ** 17);
const atanhs = new Float64Array(2 * POINTS_PER_UNIT + 1);
let filled = false;

/** Call this before the functions below. It takes a few milliseconds once, which an exact solve need not pay. */
export function fillHyperbolicTables(): void {
  if (filled) return;
  filled = true;
  for (let point = 0; point <= 2 * REACH * POINTS_PER_UNIT; point++) {
    const x = point / POINTS_PER_UNIT - REACH;
    const c0 = Math.tanh(x);
    const c1 = 1 - c0 * c0;
    const c2 = -c0 * c1;
    const c3 = c1 * (c0 * c0 - 1 / 3);
    cubics[4 * point] = c0 - x * (c1 - x * (c2 - x * c3));
    cubics[4 * point + 1] = c1 - x * (2 * c2 - 3 * x * c3);
    cubics[4 * point + 2] = c2 - 3 * x * c3;
    cubics[4 * point + 3] = c3;
  }
  for (let point = 0; point < atanhs.length; point++) atanhs[point] = Math.atanh(point / POINTS_PER_UNIT - 1);
}

/** Within 2e-13. */
export const tanh = (x: number): number => {
  if (!(Math.abs(x) < REACH)) return x > 0 ? 1 : -1;
  const at = ((x * POINTS_PER_UNIT + (REACH * POINTS_PER_UNIT + 0.5)) << 2) & 0x1fffc;
  return cubics[at] + x * cubics[at + 1] + x * x * (cubics[at + 2] + x * cubics[at + 3]);
};

/** By the addition formula from the nearest tabulated point, with a series for the remainder. */
export const atanh = (x: number): number => {
  if (!(Math.abs(x) < 0.9)) return Math.atanh(x);
  const point = (x * POINTS_PER_UNIT + (POINTS_PER_UNIT + 0.5)) | 0;
  const nearest = point * (1 / POINTS_PER_UNIT) - 1;
  const d = (x - nearest) / (1 - x * nearest);
  return atanhs[point] + d + d * d * d * (1 / 3 + d * d * (1 / 5));
};

/** Accurate for tiny and for huge arguments. */
export function logCosh(x: number): number {
  const size = Math.abs(x);
  const slope = tanh(size);
  return size < 0.5 ? -Math.log1p(-slope * slope) / 2 : size - Math.log1p(slope);
}
