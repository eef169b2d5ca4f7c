// The α-projection by coordinate descent: each update is the exact minimiser of G for one spin, so there
// is no step size. Twin of shaders/approximate/{thread,walk}/projection.wgsl.

import { varianceOf } from "../../../models/graph.ts";
import { exert, type Links, type SpinGraph } from "../../../models/spin-graph.ts";
import type { Run } from "../approximation.ts";
import {
  arrays,
  bestField,
  bracket,
  divergence,
  enterSupport,
  escortMean,
  finish,
  load,
  loaded,
  randomise,
} from "./mean-field.ts";

const AT_REST = 1e-12;

/** As a share of a typical pull. */
const NEARLY_AT_REST = 3e-7;

/**
 * A large sparse model has slow corners, whose every move would ripple through all the rest. So it heeds only changes in
 * a spin's pull above a share of the last sweep's largest.
 */
const LARGE = 4096;
const HEEDED = 0.03;

/** The bracket, the change in a pull that goes unheeded, and the sweep's largest. */
const state = { whole: NaN, slack: NaN, largest: NaN };

/** Returns whether the spin moved. */
function update(i: number): boolean {
  const { r, t, graph } = loaded;
  const { u, m, f, spare: pulls } = arrays;
  // An update depends on this alone.
  const pull = f[i] / (state.whole - r * f[i] * m[i]);
  const shift = Math.abs(pull - pulls[i]);
  if (shift > state.largest) state.largest = shift;
  if (shift <= state.slack) return false;
  pulls[i] = pull;
  u[i] = bestField(i, state.whole);
  const change = escortMean(u[i]) - m[i];
  m[i] += change;
  state.whole += r * change * f[i];
  exert(graph, i, change, f);
  // Near α = −1, m is a small multiple t of u, and so are its moves.
  return Math.abs(change) > AT_REST * Math.min(Math.abs(t), 1);
}

/** Follows a few moves from neighbour to neighbour, for up to a sweep's worth of updates. */
function settleCorners({ starts, neighbours }: Links, moved: number[]): void {
  const queued = new Uint8Array(loaded.n);
  for (let work = 0; moved.length > 0 && work < loaded.n;) {
    const next: number[] = [];
    for (const i of moved) {
      queued[i] = 0;
      for (let slot = starts[i]; slot < starts[i + 1]; slot++, work++) {
        const j = neighbours[slot];
        if (update(j) && !queued[j]) queued[j] = Math.sign(next.push(j));
      }
    }
    moved = next;
  }
}

/** Sweeps until no pull changes by more than `least`, and returns how many of its sweeps are left. */
function descend(sweeps: number, least: number): number {
  const { n, graph } = loaded;
  const few = graph.links ? n / 32 : 0;
  state.slack = least;
  for (; sweeps > 0; sweeps--) {
    const moved: number[] = [];
    let count = 0;
    state.largest = 0;
    for (let i = 0; i < n; i++) if (update(i) && ++count < few) moved.push(i);
    if (count === 0 && state.slack <= least) break;
    if (n > LARGE) state.slack = Math.max(HEEDED * Math.min(state.largest, 1), least);
    if (count < few) settleCorners(graph.links!, moved);
  }
  return sweeps;
}

/** The first run starts from the uniform distribution, the rest at random. */
export const projection: Run<SpinGraph> = (problem, schedule, run, toBeat) => {
  const { n, graph } = load(problem, schedule);
  randomise(arrays.m, run, run === 0 ? 0 : 1);
  state.whole = enterSupport();
  arrays.spare.fill(NaN, 0, n);
  const typical = Math.min(Math.sqrt(varianceOf(graph) / n) / state.whole, 1);
  const left = descend(schedule.steps, Math.max(NEARLY_AT_REST * typical, AT_REST));
  if (n > LARGE || left === 0) return finish(toBeat);
  // G errs by the square of the means' error, so it can already tell whether the rest is worth doing.
  if (!(divergence() < toBeat - 1e-10)) return undefined;
  state.whole = bracket();
  descend(left, AT_REST);
  return finish(toBeat);
};
