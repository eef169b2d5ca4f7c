// Belief propagation on spins, at an effective temperature. Twin of shaders/approximate/spread/bp.wgsl.

import { atanh, fillHyperbolicTables, logCosh, tanh } from "../../../math/hyperbolic.ts";
import { zeros } from "../../../math/zeros.ts";
import { firstSlot, neighbourAt, type SpinGraph } from "../../../models/spin-graph.ts";
import type { Run } from "../approximation.ts";
import { statusOf } from "../problem.ts";
import { SETTLED, firstBeta, isTemperature, nextBeta } from "../temperature.ts";

/** atanh(tanh a · tanh b), given that product, which on a cold model rounds to ±1. */
const relay = (a: number, b: number, product: number): number =>
  Math.abs(product) < 0.9 ? atanh(product) : (logCosh(a + b) - logCosh(a - b)) / 2;

/** Each coupling has two ends, which are neighbours in `spins`, `messages` and `cavities`. */
interface Edges {
  couplings: Float64Array;
  spins: Int32Array;
  /** To the spin at that end, and that spin's belief without it. */
  messages: Float64Array;
  cavities: Float64Array;
}

function edgesOf(graph: SpinGraph): Edges {
  const ends = graph.couplings.length;
  const [spins, couplings] = [new Int32Array(ends), zeros(ends >> 1)];
  let count = 0;
  for (let i = 0, slot = 0; i < graph.n; i++) {
    for (const end = firstSlot(graph, i + 1); slot < end; slot++) {
      const j = neighbourAt(graph, i, slot);
      if (j <= i || graph.couplings[slot] === 0) continue;
      spins[2 * count] = i;
      spins[2 * count + 1] = j;
      couplings[count++] = graph.couplings[slot];
    }
  }
  return { couplings, spins, messages: zeros(2 * count), cavities: zeros(2 * count) };
}

/**
 * Moves every message halfway to its new value, and adds them up in `incoming`. Returns the couplings' mean energy. The
 * scattered reads and writes have loops of their own, in which many cache misses can overlap.
 */
function pass(
  { couplings, spins, messages, cavities }: Edges,
  beta: number,
  beliefs: Float64Array,
  incoming: Float64Array,
) {
  let energy = 0;
  for (let at = 0; at < messages.length; at++) cavities[at] = beliefs[spins[at]] - messages[at];
  for (let at = 0; at < messages.length; at += 2) {
    const coupling = couplings[at >> 1];
    const bond = beta * coupling;
    const own = cavities[at];
    const other = cavities[at + 1];
    const ofBond = tanh(bond);
    const ofOwn = tanh(own);
    const ofOther = tanh(other);
    const both = ofOwn * ofOther;
    const weight = 1 + ofBond * both;
    energy += coupling * (weight > 0.01 ? (ofBond + both) / weight : tanh(bond + relay(own, other, both)));
    messages[at] = (messages[at] + relay(bond, other, ofBond * ofOther)) / 2;
    messages[at + 1] = (messages[at + 1] + relay(bond, own, ofBond * ofOwn)) / 2;
  }
  for (let at = 0; at < messages.length; at++) incoming[spins[at]] += messages[at];
  return energy;
}

export const propagateOnSpins: Run<SpinGraph> = (problem, { steps }) => {
  const { graph, r, base } = problem;
  const { n, fields } = graph;
  fillHyperbolicTables();
  const [means, beliefs, incoming] = [0, 1, 2].map(() => zeros(n));
  const edges = edgesOf(graph);
  for (let step = 0, beta = firstBeta(problem); isTemperature(beta); step++) {
    let [energy, moved, largest] = [0, 0, 0];
    for (let i = 0; i < n; i++) {
      const belief = beta * fields[i] + incoming[i];
      // Means can stand still at ±1 while the messages behind them move.
      moved = Math.max(moved, Math.abs(belief - beliefs[i]));
      largest = Math.max(largest, Math.abs(belief));
      beliefs[i] = belief;
      incoming[i] = 0;
      energy += fields[i] * (means[i] = tanh(belief));
    }
    const settled = moved <= SETTLED * largest;
    if (settled || step === steps) return { values: means, status: statusOf(settled) };
    const next = nextBeta(r, base, beta, energy + pass(edges, beta, beliefs, incoming));
    beta = isTemperature(next) ? (beta + next) / 2 : next;
  }
  return undefined;
};
