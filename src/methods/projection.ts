// The α-projection by coordinate descent: each update is the exact minimiser of G for one spin, so there
// is no step size. Twin of shaders/methods/projection.wgsl.

import type { Approximation } from "./approximation.ts";
import {
  arrays,
  bestField,
  bracket,
  divergence,
  enterSupport,
  escortMean,
  loaded,
  randomise,
} from "./mean-field.ts";

/** G has many minima near α = 1. The first run starts from the uniform distribution, the rest at random. */
const RUNS = 16;
const MAX_SWEEPS = 500;
const AT_REST = 1e-12;

export const projection: Approximation = {
  runs: RUNS,
  purpose: 18,
  passes: RUNS * 40,
  run(run) {
    const { n, r, t, couplings } = loaded;
    const { u, m, f } = arrays;
    randomise(m, run, run === 0 ? 0 : 1);
    enterSupport();
    // Near α = −1, m is a small multiple t of u, and so are its moves.
    const rest = AT_REST * Math.min(Math.abs(t), 1);
    for (let sweep = 0, moved = Infinity; sweep < MAX_SWEEPS && moved > rest; sweep++) {
      let whole = bracket();
      moved = 0;
      for (let i = 0; i < n; i++) {
        u[i] = bestField(i, whole);
        const next = escortMean(u[i]);
        const change = next - m[i];
        m[i] = next;
        whole += r * change * f[i];
        // The next sweep recomputes the fields, so only the spins still to come need this change.
        for (let j = i + 1; j < n; j++) f[j] += change * couplings[i * n + j];
        moved = Math.max(moved, Math.abs(change));
      }
    }
    return divergence();
  },
};
