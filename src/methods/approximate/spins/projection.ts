// The α-projection by coordinate descent: each update is the exact minimiser of G for one spin, so there
// is no step size. Twin of shaders/approximate/{thread,walk}/projection.wgsl.

import { exert, type SpinGraph } from "../../../models/spin-graph.ts";
import type { Run } from "../approximation.ts";
import { arrays, bestField, enterSupport, escortMean, finish, load, randomise } from "./mean-field.ts";

const AT_REST = 1e-12;

/** The first run starts from the uniform distribution, the rest at random. */
export const projection: Run<SpinGraph> = (problem, schedule, run, toBeat) => {
  const { n, r, t, graph } = load(problem, schedule);
  const { u, m, f, spare: pulls } = arrays;
  randomise(m, run, run === 0 ? 0 : 1);
  let whole = enterSupport();
  pulls.fill(NaN, 0, n);
  for (let sweep = 0, moving = true; sweep < schedule.steps && moving; sweep++) {
    moving = false;
    for (let i = 0; i < n; i++) {
      // An update depends on this alone. Most of a large model comes to rest long before its slowest corner.
      const pull = f[i] / (whole - r * f[i] * m[i]);
      if (Math.abs(pull - pulls[i]) <= AT_REST * (1 + Math.abs(pull))) continue;
      pulls[i] = pull;
      u[i] = bestField(i, whole);
      const change = escortMean(u[i]) - m[i];
      m[i] += change;
      whole += r * change * f[i];
      exert(graph, i, change, f);
      // Near α = −1, m is a small multiple t of u, and so are its moves.
      moving ||= Math.abs(change) > AT_REST * Math.min(Math.abs(t), 1);
    }
  }
  return finish(toBeat);
};
