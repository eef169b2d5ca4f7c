// Takes out the variables that have only one possible state: by evidence, or because the rest are forbidden.

import { InputError } from "../errors.ts";
import { decode, indexIn, isAllowed, offsetsIn, sizeOf, variablesOf, type Factor } from "./factor-model.ts";
import type { Model } from "./model.ts";

const FREE = -1;

/** `[variable, state]`, both counted from 0. */
export type Evidence = readonly (readonly [number, number])[];

export const nothingAllowed = (observed: boolean): InputError =>
  new InputError(
    observed
      ? "the evidence is impossible: every state that agrees with it is forbidden, so Z = 0"
      : "every state is forbidden, so Z = 0",
  );

export class Reduction {
  /** The model of the free variables. */
  readonly model: Model;
  /** For each of the whole model's variables, its one state or FREE. */
  private readonly held: number[];
  /** For each of them, its index in `model`, or −1 if it is held. */
  readonly index: readonly number[];

  constructor(
    readonly whole: Model,
    readonly evidence: Evidence = [],
  ) {
    this.held = whole.cardinalities.map((states) => (states === 1 ? 0 : FREE));
    for (const [variable, state] of evidence) this.held[variable] = state;
    this.propagate();
    let free = 0;
    this.index = this.held.map((state) => (state === FREE ? free++ : FREE));
    this.model = free === this.held.length ? whole : this.condition();
  }

  /** The free variables of a scope, as `model` counts them. */
  narrow(scope: readonly number[]): number[] {
    return this.freeIn(scope).map((i) => this.index[i]);
  }

  /** Turns probabilities over `narrow(scope)` into probabilities over `scope`. */
  widen(scope: readonly number[], probabilities: number[]): number[] {
    if (this.model === this.whole) return probabilities;
    const table = Array<number>(sizeOf(this.whole.cardinalities, scope)).fill(0);
    this.agreeing(scope).forEach((at, k) => (table[at] = probabilities[k]));
    return table;
  }

  /** The marginals of every variable, from those of the free ones. */
  marginals(ofFree: number[][]): number[][] {
    if (this.model === this.whole) return ofFree;
    return this.index.map((at, i) => (at === FREE ? this.widen([i], [1]) : ofFree[at]));
  }

  /** The whole state, from that of the free variables, which begins at `first`. */
  complete(state: ArrayLike<number>, first = 0): number[] {
    return this.index.map((at, i) => (at === FREE ? this.held[i] : state[first + at]));
  }

  private freeIn(scope: readonly number[]): number[] {
    return scope.filter((i) => this.held[i] === FREE);
  }

  /** The entries of a table over `scope` that agree with the held variables. */
  private agreeing(scope: readonly number[]): Int32Array {
    const { cardinalities } = this.whole;
    const first = scope.reduce((at, i) => at * cardinalities[i] + Math.max(this.held[i], 0), 0);
    return offsetsIn(cardinalities, scope, this.freeIn(scope)).map((at) => first + at);
  }

  /** Holds each variable that some table allows only one state, until there are no more. */
  private propagate(): void {
    const { cardinalities, factors } = this.whole;
    const pending = new Set(factors.filter(({ table }) => !table.every(isAllowed)));
    if (pending.size === 0) return;
    const watchers = cardinalities.map((): Factor[] => []);
    for (const factor of pending) for (const i of factor.scope) watchers[i].push(factor);
    const state = new Int32Array(cardinalities.length);
    for (const factor of pending) {
      pending.delete(factor);
      const { scope, table } = factor;
      const allowed = this.agreeing(scope).filter((at) => isAllowed(table[at]));
      if (allowed.length === 0) throw nothingAllowed(this.evidence.length > 0);
      for (const i of this.freeIn(scope)) {
        const stateAt = (at: number) => decode(cardinalities, scope, at, state)[i];
        const only = stateAt(allowed[0]);
        if (allowed.some((at) => stateAt(at) !== only)) continue;
        this.held[i] = only;
        for (const watcher of watchers[i]) pending.add(watcher);
      }
    }
  }

  private condition(): Model {
    const { whole, held, index } = this;
    const free = this.freeIn(variablesOf(whole));
    const fields = Float64Array.from(free, (i) => whole.fields[i]);
    const couplings: number[][] = [];
    const factors: Factor[] = [];
    let { constant } = whole;
    const spin = (i: number) => 2 * held[i] - 1;
    const addField = (i: number, h: number) => {
      if (held[i] === FREE) fields[index[i]] += h;
      else constant += h * spin(i);
    };

    whole.fields.forEach((h, i) => held[i] !== FREE && addField(i, h));
    for (const [i, j, J] of whole.couplings) {
      if (held[i] !== FREE) addField(j, J * spin(i));
      else if (held[j] !== FREE) addField(i, J * spin(j));
      else couplings.push([index[i], index[j], J]);
    }
    for (const { scope, table } of whole.factors) {
      if (this.freeIn(scope).length === 0) constant += table[indexIn(whole.cardinalities, scope, held)];
      else
        factors.push({
          scope: this.narrow(scope),
          table: Float64Array.from(this.agreeing(scope), (at) => table[at]),
        });
    }
    return { cardinalities: free.map((i) => whole.cardinalities[i]), constant, fields, couplings, factors };
  }
}
