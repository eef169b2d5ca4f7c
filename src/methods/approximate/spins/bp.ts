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

/**
 * Moves every message halfway to its new value, and adds them up in `incoming`. Returns the couplings' mean energy.
 * Each pair i < j has its message to i and then its message to j.
 */
function pass(
  graph: SpinGraph,
  beta: number,
  beliefs: Float64Array,
  messages: Float64Array,
  incoming: Float64Array,
) {
  const { n, couplings } = graph;
  let energy = 0;
  for (let i = 0, slot = 0, at = 0; i < n; i++) {
    for (const end = firstSlot(graph, i + 1); slot < end; slot++) {
      const j = neighbourAt(graph, i, slot);
      if (j <= i) continue;
      const bond = beta * couplings[slot];
      const own = beliefs[i] - messages[at];
      const other = beliefs[j] - messages[at + 1];
      const ofBond = tanh(bond);
      const ofOwn = tanh(own);
      const ofOther = tanh(other);
      const both = ofOwn * ofOther;
      const weight = 1 + ofBond * both;
      energy +=
        couplings[slot] * (weight > 0.01 ? (ofBond + both) / weight : tanh(bond + relay(own, other, both)));
      incoming[i] += messages[at] = (messages[at] + relay(bond, other, ofBond * ofOther)) / 2;
      incoming[j] += messages[at + 1] = (messages[at + 1] + relay(bond, own, ofBond * ofOwn)) / 2;
      at += 2;
    }
  }
  return energy;
}

export const propagateOnSpins: Run<SpinGraph> = (problem, { steps }) => {
  const { graph, r, base } = problem;
  const { n, fields } = graph;
  fillHyperbolicTables();
  const [means, beliefs, incoming] = [0, 1, 2].map(() => zeros(n));
  const messages = zeros(graph.couplings.length);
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
    const next = nextBeta(r, base, beta, energy + pass(graph, beta, beliefs, messages, incoming));
    beta = isTemperature(next) ? (beta + next) / 2 : next;
  }
  return undefined;
};
