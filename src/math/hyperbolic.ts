// The mean-field methods spend most of their time in tanh, and Math.tanh is several times slower than a table.

/** Beyond this, tanh rounds to ±1. */
const REACH = 20;
const BINS_PER_UNIT = 128;
const CENTRE = REACH * BINS_PER_UNIT;
const TERMS = 6;

/** Taylor coefficients about each bin's centre. Six of them leave an error below 3e-16. */
const taylor = new Float64Array((2 * CENTRE + 1) * TERMS);
for (let bin = 0; bin <= 2 * CENTRE; bin++) {
  const at = bin * TERMS;
  taylor[at] = Math.tanh((bin - CENTRE) / BINS_PER_UNIT);
  // tanh′ = 1 − tanh², order by order.
  for (let k = 0; k + 1 < TERMS; k++) {
    let square = 0;
    for (let j = 0; j <= k; j++) square += taylor[at + j] * taylor[at + k - j];
    taylor[at + k + 1] = ((k === 0 ? 1 : 0) - square) / (k + 1);
  }
}

/** A bin is centred on zero, so tiny arguments keep their relative accuracy. */
export function tanh(x: number): number {
  if (!(Math.abs(x) < REACH)) return Math.sign(x);
  const bin = (x * BINS_PER_UNIT + (CENTRE + 0.5)) | 0;
  const d = x - (bin - CENTRE) / BINS_PER_UNIT;
  const at = bin * TERMS;
  const square = d * d;
  return (
    taylor[at] +
    d * taylor[at + 1] +
    square * (taylor[at + 2] + d * taylor[at + 3] + square * (taylor[at + 4] + d * taylor[at + 5]))
  );
}

/** Accurate for tiny and for huge arguments. */
export function logCosh(x: number): number {
  const size = Math.abs(x);
  if (size > REACH) return size - Math.LN2;
  const grown = Math.expm1(size);
  return Math.log1p((grown * grown) / (2 + 2 * grown));
}
