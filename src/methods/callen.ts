// Algorithm B: the mean-field Callen identity (Eq. 9), iterated on all spins at once without damping,
// as the paper runs it. Twin of shaders/methods/callen.wgsl.

import { tanh } from "../math/hyperbolic.ts";
import type { Approximation } from "./approximation.ts";
import { arrays, bestField, bracket, enterSupport, loaded, randomise } from "./mean-field.ts";

const STEPS = 90;

export const callen: Approximation = {
  runs: 1,
  purpose: 17,
  passes: STEPS,
  run(run) {
    const { n } = loaded;
    const { eta, m } = arrays;
    randomise(m, run, 0.1);
    enterSupport();
    // Once only rounding moves the means, the remaining steps change nothing.
    for (let step = 0, moved = 1; step < STEPS && moved > 1e-12; step++) {
      const whole = bracket();
      moved = 0;
      for (let i = 0; i < n; i++) {
        eta[i] = tanh(bestField(i, whole));
        moved = Math.max(moved, Math.abs(eta[i] - m[i]));
        m[i] = eta[i];
      }
    }
    return bracket() > 0 ? 0 : Infinity;
  },
};
