// Algorithm A: gradient descent on G (Eq. 8), as the paper runs it.
// Twin of shaders/approximate/{thread,walk}/gradient.wgsl.

import { tanh } from "../../../math/hyperbolic.ts";
import type { SpinGraph } from "../../../models/spin-graph.ts";
import type { Run } from "../approximation.ts";
import { arrays, bracket, finish, load, loaded, randomise } from "./mean-field.ts";

/** Sets m = tanh(t·u), and the entropy's part of the gradient, (tanh u − m)/r. */
function findMeansAndPulls(): void {
  const { n, r, t } = loaded;
  const { u, m, spare: pulls } = arrays;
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

export const gradient: Run<SpinGraph> = (problem, schedule, run, toBeat) => {
  const { n, t } = load(problem, schedule);
  const { u, m, f, spare: pulls } = arrays;
  const { steps, stepSizes } = schedule;
  const stepSize = stepSizes[run % stepSizes.length];
  randomise(u, run, 0.1);
  for (let step = 0; step < steps; step++) {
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
      for (let i = 0; i < n; i++) u[i] = u[i] / 2 + (2 * problem.best[i]) / Math.max(t, 0.01);
    }
  }
  return finish(toBeat);
};
