// Algorithm A: gradient descent on G (Eq. 8), as the paper runs it. Twin of shaders/methods/gradient.wgsl.

import { tanh } from "../math/hyperbolic.ts";
import { MAX_SPINS } from "../models/spin-model.ts";
import type { Approximation } from "./approximation.ts";
import { arrays, bracket, divergence, loaded, randomise } from "./mean-field.ts";

const STEP_SIZES = [1, 6, 11];
const REPEATS = 5;
const STEPS = 30;

/** The entropy's part of the gradient, (tanh u − m)/r. */
const scratch = { pulls: new Float64Array(MAX_SPINS) };

/** Sets m = tanh(t·u), and the pulls. */
function findMeansAndPulls(): void {
  const { n, r, t } = loaded;
  const { u, m } = arrays;
  const { pulls } = scratch;
  const overR = 1 / r;
  if (Math.abs(r) > 0.01) {
    for (let i = 0; i < n; i++) {
      m[i] = tanh(t * u[i]);
      pulls[i] = (tanh(u[i]) - m[i]) * overR;
    }
  } else {
    // The difference cancels, but it equals (1 − m·tanh u)·tanh(r·u).
    for (let i = 0; i < n; i++) {
      m[i] = tanh(t * u[i]);
      pulls[i] = (1 - tanh(u[i]) * m[i]) * tanh(r * u[i]) * overR;
    }
  }
}

export const gradient: Approximation = {
  runs: REPEATS * STEP_SIZES.length,
  purpose: 16,
  passes: REPEATS * STEP_SIZES.length * STEPS,
  run(run) {
    const { n, t } = loaded;
    const { u, m, f, best } = arrays;
    const { pulls } = scratch;
    const stepSize = STEP_SIZES[run % STEP_SIZES.length];
    randomise(u, run, 0.1);
    for (let step = 0; step < STEPS; step++) {
      findMeansAndPulls();
      const whole = bracket();
      if (whole > 0) {
        const overBracket = 1 / whole;
        let steepness = 0;
        for (let i = 0; i < n; i++) {
          const slope = pulls[i] - (1 - m[i] * m[i]) * f[i] * overBracket;
          u[i] -= stepSize * slope;
          steepness += slope * slope;
        }
        // Once only rounding moves u, the remaining steps change nothing.
        if (steepness < 1e-24) break;
      } else {
        // G does not exist outside the support, so this step goes halfway to the best state.
        for (let i = 0; i < n; i++) u[i] = u[i] / 2 + (2 * best[i]) / Math.max(t, 0.01);
      }
    }
    return divergence();
  },
};
