// The weight function as a table of cubics, about fifteen times as fast as Math.pow.
//
// The argument's exponent and first 11 mantissa bits pick a bin, so the relative error is the same in every
// octave: below 1e-11 at the largest exponent, and near rounding for exponents of a few units.

import { isNearBoltzmann, taylorRatio, weightAt } from "../../models/weight.ts";

const BIN_BITS = 11;
const OCTAVE = 1 << BIN_BITS;
const MAX_OCTAVES = 32;

// These are module constants because the compiler then builds their addresses into the hot loop.
/** Four coefficients a bin. Bin 0 stays zero and serves the cut-off. */
const cubics = new Float64Array(4 * (MAX_OCTAVES * OCTAVE + 1));
const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

/** The r that the table holds, the leading bits of bin 0, and the number of bins. */
export interface WeightTable {
  r: number;
  base: number;
  bins: number;
}

let current: WeightTable | undefined;

/** A table with no bins, for work too small to repay the millisecond that filling them takes. */
export const untabulated = (r: number): WeightTable => ({ r, base: 0, bins: 0 });

/** There is one table at a time: this overwrites the last. */
export function tabulate(r: number): WeightTable {
  if (current?.r === r) return current;
  // The octaves where all but a few arguments fall.
  const [lowest, octaves] = isNearBoltzmann(r) ? [-1, 11] : r > 0 ? [-14, 15] : [-1, MAX_OCTAVES];
  for (let octave = 0, at = 4; octave < octaves; octave++) {
    const half = 2 ** (lowest + octave) / (2 * OCTAVE);
    for (let bin = 0; bin < OCTAVE; bin++, at += 4) fitCubic(r, half * (2 * (OCTAVE + bin) + 1), half, at);
  }
  return (current = { r, base: (1023 + lowest) * OCTAVE - 1, bins: octaves * OCTAVE + 1 });
}

function fitCubic(r: number, centre: number, half: number, at: number): void {
  const value = weightAt(r, centre);
  const c1 = value && value * taylorRatio(r, centre, 0);
  const quadratic = c1 && c1 * taylorRatio(r, centre, 1);
  const c3 = quadratic && quadratic * taylorRatio(r, centre, 2);
  const c4 = c3 && c3 * taylorRatio(r, centre, 3);
  // Chebyshev economisation folds in the quartic term, which cuts the error eightfold.
  const c2 = quadratic + c4 * half * half;
  const c0 = value - (c4 * half * half * half * half) / 8;
  // In powers of the argument itself, so that a lookup need not load the centre.
  cubics[at] = c0 - centre * (c1 - centre * (c2 - centre * c3));
  cubics[at + 1] = c1 - centre * (2 * c2 - 3 * centre * c3);
  cubics[at + 2] = c2 - 3 * centre * c3;
  cubics[at + 3] = c3;
}

/** `weightAt(r, y)`. The table's fields come singly so that they stay in registers. */
export function lookUp(y: number, r: number, base: number, bins: number): number {
  float[0] = y;
  const high = words[1];
  // The sign masks the bin, because a branch on the cut-off would be unpredictable.
  const bin = ((high >> (20 - BIN_BITS)) - base) & ~(high >> 31);
  if (bin >>> 0 >= bins >>> 0) return weightAt(r, y);
  const at = (bin << 2) & 0x7fffc;
  return cubics[at] + y * cubics[at + 1] + y * y * (cubics[at + 2] + y * cubics[at + 3]);
}
