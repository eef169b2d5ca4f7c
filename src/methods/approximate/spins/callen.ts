// Algorithm B: the mean-field Callen identity (Eq. 9), iterated on all spins at once without damping,
// as the paper runs it. Twin of shaders/approximate/{thread,walk}/callen.wgsl.

import { tanh } from "../../../math/hyperbolic.ts";
import type { SpinGraph } from "../../../models/spin-graph.ts";
import type { Run } from "../approximation.ts";
import {
  arrays,
  bestField,
  bracket,
  divergence,
  enterSupport,
  estimate,
  load,
  randomise,
} from "./mean-field.ts";

export const callen: Run<SpinGraph> = (problem, schedule, run) => {
  const { n } = load(problem, schedule);
  const { u, eta, m } = arrays;
  randomise(m, run, 0.1);
  enterSupport();
  // Once only rounding moves the means, the remaining steps change nothing.
  for (let step = 0, moved = 1; step < schedule.steps && moved > 1e-12; step++) {
    const whole = bracket();
    moved = 0;
    for (let i = 0; i < n; i++) {
      u[i] = bestField(i, whole);
      eta[i] = tanh(u[i]);
      moved = Math.max(moved, Math.abs(eta[i] - m[i]));
      m[i] = eta[i];
    }
  }
  if (!(bracket() > 0)) return undefined;
  const found = estimate(NaN);
  found.score = divergence();
  return found;
};
