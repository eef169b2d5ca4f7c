// Belief propagation on factors, at an effective temperature. Messages are logarithms, whose largest is 0.
// Twin of shaders/approximate/tables/bp.wgsl.

import { messageStarts, statesOf, widest, type FactorGraph } from "../../../models/factor-graph.ts";
import { isAllowed } from "../../../models/factor-model.ts";
import type { Run } from "../approximation.ts";
import { statusOf } from "../problem.ts";
import { SETTLED, firstBeta, isTemperature, nextBeta } from "../temperature.ts";

/** Enough for the messages at β = 0 to give a rough mean energy. */
export const FLAT_STEPS = 30;

class Messages {
  readonly marginals: Float64Array;
  /** The sum of the messages to each variable. */
  private readonly beliefs: Float64Array;
  /** From each slot's factor to its variable. */
  private readonly messages: Float64Array;
  private readonly starts: Int32Array;
  /** For each entry of the table in hand, and for each state of the slot in hand. */
  private readonly logs: Float64Array;
  private readonly fresh: Float64Array;
  /** A bound on the energy that a variable's state can gain. */
  private readonly reach: number;

  constructor(private readonly graph: FactorGraph) {
    const { n, stateStarts, tables, tableStarts, incidenceStarts } = graph;
    this.marginals = new Float64Array(stateStarts[n]);
    this.beliefs = new Float64Array(stateStarts[n]);
    this.starts = messageStarts(graph);
    this.messages = new Float64Array(this.starts.at(-1)!);
    this.logs = new Float64Array(widest(tableStarts));
    this.fresh = new Float64Array(widest(stateStarts));
    const largest = tables.reduce(
      (most, each) => (isAllowed(each) ? Math.max(most, Math.abs(each)) : most),
      0,
    );
    this.reach = 2 * largest * widest(incidenceStarts);
  }

  /** Updates the messages factor by factor, each halfway. Returns the mean energy, and whether they have settled. */
  pass(beta: number): { energy: number; settled: boolean } {
    const { slotStarts } = this.graph;
    // A forbidden entry gets a finite logarithm, which unlike −Infinity can be taken out of a belief again.
    const barred = -2000 - 4 * beta * this.reach;
    let [energy, moved] = [0, 0];
    for (let factor = 0; factor + 1 < slotStarts.length; factor++) {
      energy += this.weigh(factor, beta, barred);
      for (let slot = slotStarts[factor]; slot < slotStarts[factor + 1]; slot++)
        moved = Math.max(moved, this.send(factor, slot, barred));
    }
    return { energy, settled: moved <= SETTLED * this.normalise() };
  }

  /** Fills `logs` with the factor's belief, and returns its mean energy. */
  private weigh(factor: number, beta: number, barred: number): number {
    const { graph, logs, beliefs, messages } = this;
    const { tables, tableStarts, slotStarts, stateStarts, variables, strides } = graph;
    const [first, size] = [tableStarts[factor], tableStarts[factor + 1] - tableStarts[factor]];
    for (let at = 0; at < size; at++)
      logs[at] = isAllowed(tables[first + at]) ? beta * tables[first + at] : barred;
    for (let slot = slotStarts[factor]; slot < slotStarts[factor + 1]; slot++) {
      const [i, stride] = [variables[slot], strides[slot]];
      for (let at = 0, count = statesOf(graph, i); at < size;) {
        for (let k = 0; k < count; k++) {
          const cavity = beliefs[stateStarts[i] + k] - messages[this.starts[slot] + k];
          for (const end = at + stride; at < end; at++) logs[at] += cavity;
        }
      }
    }
    let [largest, total, energy] = [-Infinity, 0, 0];
    for (let at = 0; at < size; at++) largest = Math.max(largest, logs[at]);
    for (let at = 0; at < size; at++) {
      const weight = Math.exp(logs[at] - largest);
      total += weight;
      if (isAllowed(tables[first + at])) energy += weight * tables[first + at];
    }
    return energy / total;
  }

  /** Returns how far the message moved. */
  private send(factor: number, slot: number, barred: number): number {
    const { graph, logs, fresh, beliefs, messages } = this;
    const size = graph.tableStarts[factor + 1] - graph.tableStarts[factor];
    const [i, stride, own] = [graph.variables[slot], graph.strides[slot], this.starts[slot]];
    const [first, count] = [graph.stateStarts[i], statesOf(graph, i)];
    let [top, moved] = [-Infinity, 0];
    for (let k = 0; k < count; k++) {
      let [largest, sum] = [-Infinity, 0];
      for (let run = k * stride; run < size; run += count * stride)
        for (let at = run; at < run + stride; at++) largest = Math.max(largest, logs[at]);
      for (let run = k * stride; run < size; run += count * stride)
        for (let at = run; at < run + stride; at++) sum += Math.exp(logs[at] - largest);
      fresh[k] = largest + Math.log(sum) - (beliefs[first + k] - messages[own + k]);
      top = Math.max(top, fresh[k]);
    }
    for (let k = 0; k < count; k++) {
      const change = (Math.max(fresh[k] - top, barred) - messages[own + k]) / 2;
      messages[own + k] += change;
      beliefs[first + k] += change;
      moved = Math.max(moved, Math.abs(change));
    }
    return moved;
  }

  /** Sets the marginals, and returns the largest of the log odds, up to 1. */
  private normalise(): number {
    const { graph, beliefs, marginals } = this;
    let spread = 0;
    for (let i = 0; i < graph.n; i++) {
      const [first, end] = [graph.stateStarts[i], graph.stateStarts[i + 1]];
      let [largest, sum] = [-Infinity, 0];
      for (let at = first; at < end; at++) largest = Math.max(largest, beliefs[at]);
      for (let at = first; at < end; at++) {
        sum += marginals[at] = Math.exp(beliefs[at] - largest);
        spread = Math.max(spread, largest - beliefs[at]);
      }
      for (let at = first; at < end; at++) marginals[at] /= sum;
    }
    // Uniform marginals leave only rounding to compare with.
    return Math.min(Math.max(spread, 1e-8), 1);
  }
}

export const propagateOnFactors: Run<FactorGraph> = (problem, { steps }) => {
  const { graph, r } = problem;
  const messages = new Messages(graph);
  // Forbidden entries shift the energy of an average state.
  let average = 0;
  if (graph.forbids && r !== 0)
    for (let step = 0; step < FLAT_STEPS; step++) average = messages.pass(0).energy;
  const base = problem.base + r * average;
  for (let step = 1, beta = firstBeta({ ...problem, base }); isTemperature(beta); step++) {
    const { energy, settled } = messages.pass(beta);
    if (settled || step >= steps) return { values: messages.marginals, status: statusOf(settled) };
    const next = nextBeta(r, base, beta, energy - average);
    beta = isTemperature(next) ? (beta + next) / 2 : next;
  }
  return undefined;
};
