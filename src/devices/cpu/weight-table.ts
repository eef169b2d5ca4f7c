// The weight function as a table of cubics, which is many times faster than computing the power.
//
// The argument's exponent and first mantissa bits pick a bin, so the relative error is the same in every
// octave: near 1e-12 or below, and 1e-11 at the steepest exponents.

import { staggered, storeCubic } from "../../math/tables.ts";
import { argumentWithWeight, isNearBoltzmann, taylorRatio, weightAt } from "../../models/weight.ts";

/** The table ends where weights fall below this: 2^64 such states add less than rounding to the peak's 1. */
export const NEGLIGIBLE = 1e-36;

/** The table also ends at arguments this far from 1, which only a very gentle power reaches. */
export const MAX_OCTAVES = 120;

/** Four coefficients a bin, starting from the negligible end. Bin 0 stays zero, and serves all beyond it. */
const [a0, a1, a2, a3] = staggered(2 ** 18, 4);

/** An argument's bin is ((its high word ^ flip) >> shift) − base. */
export const layout = { r: NaN, flip: 0, shift: 0, base: 0 };

/** There is one table at a time: this overwrites the last. It takes a millisecond or two. */
export function tabulate(r: number): void {
  if (layout.r === r) return;
  // Gentle powers need fewer bins, and then the busy ones fit in the first-level cache.
  const bits = r >= 0.2 || r <= -0.5 ? 9 : Math.abs(r) >= 1 / 8 ? 10 : 11;
  const size = 1 << bits;
  // The argument is 1 at the peak. It falls from there for a positive power, and otherwise rises.
  const direction = r > 0 && !isNearBoltzmann(r) ? -1 : 1;
  const far =
    direction * Math.min(Math.ceil(Math.abs(Math.log2(argumentWithWeight(r, NEGLIGIBLE)))), MAX_OCTAVES);

  // One octave past the peak leaves room for rounding.
  const [lowest, highest] = direction < 0 ? [far, 1] : [-1, far];
  const bins = (highest - lowest) * size;
  for (let octave = lowest, k = 0; octave < highest; octave++) {
    const half = 2 ** octave / (2 * size);
    for (let bin = 0; bin < size; bin++, k++) {
      fitCubic(r, half * (2 * (size + bin) + 1), half, direction < 0 ? 1 + k : bins - k);
    }
  }
  const edge = (1023 + far) * size;
  Object.assign(
    layout,
    { r, shift: 20 - bits },
    direction < 0 ? { flip: 0, base: edge - 1 } : { flip: -1, base: ~edge },
  );
}

function fitCubic(r: number, centre: number, half: number, bin: number): void {
  const value = weightAt(r, centre);
  const c1 = value && value * taylorRatio(r, centre, 0);
  const c2 = c1 && c1 * taylorRatio(r, centre, 1);
  const c3 = c2 && c2 * taylorRatio(r, centre, 2);
  const c4 = c3 && c3 * taylorRatio(r, centre, 3);
  // Chebyshev economisation folds in the quartic term, which cuts the error eightfold.
  const quartic = c4 * half * half;
  storeCubic(a0, 4 * bin, centre, value - (quartic * half * half) / 8, c1, c2 + quartic, c3);
}

/**
 * The weight at y. The first mask stands in for a branch on the cut-off, which would be unpredictable.
 * The second keeps the index in range during a pass that a wrong guess at the peak has made void.
 */
export const lookUp = (y: number, bin: number): number => {
  const at = ((bin & ~(bin >> 31)) << 2) & 0x3fffc;
  return a0[at] + y * a1[at] + y * y * (a2[at] + y * a3[at]);
};
