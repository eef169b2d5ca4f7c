// Algorithm A: gradient descent on G (Eq. 8), as the paper runs it. Twin of shaders/methods/gradient.wgsl.

import { tanh } from "../math/hyperbolic.ts";
import type { Approximation } from "./mean-field.ts";

const STEP_SIZES = [1, 6, 11];
const REPEATS = 5;
const STEPS = 30;

export const gradient: Approximation = {
  runs: REPEATS * STEP_SIZES.length,
  purpose: 16,
  passes: REPEATS * STEP_SIZES.length * STEPS,
  run(state, run) {
    const { n, r, t, u, m, f } = state;
    const stepSize = STEP_SIZES[run % STEP_SIZES.length];
    const cancels = Math.abs(r) < 1e-3;
    const overR = 1 / r;
    state.randomise(u, run, 0.1);
    for (let step = 0; step < STEPS; step++) {
      for (let i = 0; i < n; i++) m[i] = tanh(t * u[i]);
      const bracket = state.bracket();
      if (bracket > 0) {
        const overBracket = 1 / bracket;
        for (let i = 0; i < n; i++) {
          const eta = tanh(u[i]);
          const gap = cancels ? (1 - eta * m[i]) * tanh(r * u[i]) : eta - m[i];
          u[i] -= stepSize * (gap * overR - (1 - m[i] * m[i]) * f[i] * overBracket);
        }
      } else {
        // G does not exist outside the support, so this step goes halfway to the best state.
        for (let i = 0; i < n; i++) u[i] = u[i] / 2 + (2 * state.problem.best[i]) / Math.max(t, 0.01);
      }
    }
    return state.divergence();
  },
};
