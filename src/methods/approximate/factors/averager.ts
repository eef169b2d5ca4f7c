// Averages a model's tables under a product distribution. A forbidden entry counts only where it has weight.

import { statesOf, widest, type FactorGraph } from "../../../models/factor-graph.ts";

export class Averager {
  /** The last slot's table, averaged over the variables before that slot. */
  private readonly head: Float64Array;
  private readonly tail: Float64Array;
  private lastSlot = NaN;

  constructor(
    private readonly graph: FactorGraph,
    private readonly weights: Float64Array,
  ) {
    const size = graph.strides.reduce((most, stride) => Math.max(most, stride), 0);
    this.head = new Float64Array(size);
    this.tail = new Float64Array(widest(graph.tableStarts) >> 1);
  }

  meanEnergy(): number {
    const { graph, head } = this;
    let energy = 0;
    for (let factor = 0; factor + 1 < graph.slotStarts.length; factor++) {
      const [first, end] = [graph.slotStarts[factor], graph.slotStarts[factor + 1]];
      for (let slot = first; slot < end; slot++) this.averageFirst(factor, slot);
      energy += first < end ? head[0] : graph.tables[graph.tableStarts[factor]];
    }
    this.lastSlot = NaN;
    return energy;
  }

  /** Sets variable i's entries of `energies` to the mean energy of its own factors, with it held at each state. */
  condition(i: number, energies: Float64Array): void {
    const { graph, tail } = this;
    const { stateStarts, slotStarts, owners, incidence, incidenceStarts } = graph;
    const count = statesOf(graph, i);
    for (let k = 0; k < count; k++) energies[stateStarts[i] + k] = 0;
    for (let at = incidenceStarts[i]; at < incidenceStarts[i + 1]; at++) {
      const own = incidence[at];
      const factor = owners[own];
      // A sweep over one large table meets its slots in order, and then costs no more than its first.
      const done = this.lastSlot === own - 1 ? Math.max(own - 1, slotStarts[factor]) : slotStarts[factor];
      for (let slot = done; slot < own; slot++) this.averageFirst(factor, slot);
      this.lastSlot = own;

      let [source, first] =
        own > slotStarts[factor] ? [this.head, 0] : [graph.tables, graph.tableStarts[factor]];
      for (let slot = slotStarts[factor + 1] - 1; slot > own; slot--, source = tail, first = 0)
        this.averageLast(
          source,
          first,
          (count * graph.strides[own]) / (graph.strides[slot] * statesOf(graph, graph.variables[slot])),
          slot,
        );
      for (let k = 0; k < count; k++) energies[stateStarts[i] + k] += source[first + k];
    }
  }

  /** Averages out the slowest variable that is left, into `head`. */
  private averageFirst(factor: number, slot: number): void {
    const { graph, head } = this;
    const untouched = slot === graph.slotStarts[factor];
    const [source, first] = untouched ? [graph.tables, graph.tableStarts[factor]] : [head, 0];
    this.average(slot, source, first, 1, graph.strides[slot], head, graph.strides[slot]);
  }

  /** Averages out the fastest variable that is left, into the first `size` entries of `tail`. */
  private averageLast(source: Float64Array, first: number, size: number, slot: number): void {
    this.average(slot, source, first, statesOf(this.graph, this.graph.variables[slot]), 1, this.tail, size);
  }

  /** In `source`, the results lie `step` apart, and the slot's states `stride` apart. */
  private average(
    slot: number,
    source: Float64Array,
    first: number,
    step: number,
    stride: number,
    results: Float64Array,
    size: number,
  ): void {
    const { graph, weights } = this;
    const i = graph.variables[slot];
    const [from, to] = [graph.stateStarts[i], graph.stateStarts[i + 1]];
    for (let k = 0; k < size; k++) {
      let sum = 0;
      for (let state = from, at = first + k * step; state < to; state++, at += stride)
        if (weights[state] > 0) sum += weights[state] * source[at];
      results[k] = sum;
    }
  }
}
