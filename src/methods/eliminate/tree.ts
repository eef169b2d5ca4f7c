// A junction tree in binary form: each step multiplies two tables and sums out at most one variable.
//
// The leaves are the model's tables and the last step gives a single number. Only the messages are stored, never a
// clique's table, and a pass back through the same steps gives every leaf's marginal with no division.

import FlatQueue from "flatqueue";
import {
  offsetsIn,
  sizeOf,
  strideIn,
  sumFactors,
  unionOf,
  type Factor,
  type FactorModel,
} from "../../models/factor-model.ts";
import type { Model } from "../../models/model.ts";
import { findOrder } from "./order.ts";

/** Entries in all the messages together. At up to 24 bytes each, that is about 3 GB. */
export const MAX_ENTRIES = 2 ** 27;

/** The fields of a step. Tables are numbered with the leaves first, and step k makes table `leaves + k`. */
export const [LEFT, RIGHT, VARIABLE, STATES, LEFT_STRIDE, RIGHT_STRIDE, INNER, MAPS, STEP_FIELDS] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
];

/** All in flat arrays, so that a tree is quick to send to a thread. */
export interface Tree {
  variables: number;
  leaves: number;
  /** Where each table starts, and where the last one ends. */
  starts: Int32Array;
  /** The leaves' entries. */
  energies: Float64Array;
  steps: Int32Array;
  /**
   * A message's entry is outer·INNER + inner. From a step's MAPS on come pairs of offsets into its left and right
   * table: one pair for each inner index, then one for each outer.
   */
  maps: Int32Array;
  /** The size of the largest table. */
  largest: number;
  /** Products in one pass. */
  work: number;
}

export interface Plan {
  model: FactorModel;
  tree: Tree;
  /** Leaf i is variable i's own table. */
  leaves: Factor[];
  leafOf(scope: readonly number[]): number;
}

const INNER_STATES = 256;

/** A quick test that rules out dense models: with treewidth w, a graph has at most w·n − w(w + 1)/2 edges. */
export function mayBeNarrow({ fields: { length: n }, couplings }: Model, ceiling: number): boolean {
  const width = Math.min(Math.floor(Math.log2(Math.min(ceiling, MAX_ENTRIES))), n - 1);
  const most = width * n - (width * (width + 1)) / 2;
  if (couplings.length <= most) return true;
  const edges = new Set<number>();
  for (const [i, j, J] of couplings)
    if (J !== 0 && edges.add(Math.min(i, j) * n + Math.max(i, j)).size > most) return false;
  return true;
}

/** A tree with a leaf for each of `scopes` too, if one can be found that takes fewer than `ceiling` products. */
export function plan(
  model: FactorModel,
  scopes: number[][],
  ceiling: number,
  passes: number,
): Plan | undefined {
  const { cardinalities } = model;
  const groups = cardinalities.map((_, i) => ({ scope: [i] as readonly number[], factors: [] as Factor[] }));
  const shared = new Map<string | number, number>();
  function leafOf(scope: readonly number[]): number {
    const [i, j] = scope;
    if (scope.length === 1) return i;
    // Most scopes are pairs, and a number makes a far quicker key than text.
    const key =
      scope.length === 2
        ? Math.min(i, j) * cardinalities.length + Math.max(i, j)
        : scope.toSorted((a, b) => a - b).join();
    if (!shared.has(key)) shared.set(key, groups.push({ scope, factors: [] }) - 1);
    return shared.get(key)!;
  }
  for (const factor of model.factors) groups[leafOf(factor.scope)].factors.push(factor);
  for (const scope of scopes) leafOf(scope);

  const joint = groups.slice(cardinalities.length).map(({ scope }) => scope);
  const order = findOrder(cardinalities, joint, Math.min(ceiling, 2 * MAX_ENTRIES), passes);
  if (!order) return undefined;
  const leaves = groups.map(({ scope, factors }) =>
    factors.length === 1 && (factors[0].scope === scope || scope.length === 1)
      ? factors[0]
      : sumFactors(cardinalities, factors, scope),
  );
  const tree = grow(cardinalities, leaves, order);
  return tree && { model, tree, leaves, leafOf };
}

function grow(cardinalities: readonly number[], leaves: Factor[], order: number[]): Tree | undefined {
  const n = cardinalities.length;
  const ranks = new Int32Array(n);
  order.forEach((variable, rank) => (ranks[variable] = rank));
  // One more leaf holds the number 1, for a bucket with nothing else to multiply by.
  const one = leaves.length;
  const leafCount = one + 1;
  const scopes = [...leaves.map(({ scope }) => scope), []];
  const sizes = scopes.map((scope) => sizeOf(cardinalities, scope));
  const byRank = (a: number, b: number) => ranks[a] - ranks[b];

  const buckets = Array.from({ length: n + 1 }, (): number[] => []);
  const place = (table: number) =>
    buckets[scopes[table].reduce((first, i) => Math.min(first, ranks[i]), n)].push(table);
  leaves.forEach((_, leaf) => place(leaf));
  const joins: { left: number; right: number; variable: number }[] = [];
  const queue = new FlatQueue();
  buckets.forEach((bucket, rank) => {
    if (bucket.length === 1) bucket.push(one);
    // The two smallest tables go together each time, so that few large ones are made.
    for (const table of bucket) queue.push(table, sizes[table]);
    while (queue.length > 1) {
      const [left, right] = [queue.pop()!, queue.pop()!];
      const variable = queue.length === 0 && rank < n ? order[rank] : -1;
      const scope = unionOf([scopes[left], scopes[right]]).sort(byRank);
      if (variable >= 0) scope.shift();
      joins.push({ left, right, variable });
      sizes.push(sizeOf(cardinalities, scope));
      queue.push(scopes.push(scope) - 1, sizes.at(-1)!);
    }
    const message = queue.pop()!;
    if (rank < n) place(message);
  });
  if (sizes.reduce((sum, size) => sum + size) > MAX_ENTRIES) return undefined;

  const starts = new Int32Array(sizes.length + 1);
  sizes.forEach((size, table) => (starts[table + 1] = starts[table] + size));
  const energies = new Float64Array(starts[leafCount]);
  leaves.forEach(({ table }, leaf) => energies.set(table, starts[leaf]));

  const steps = new Int32Array(joins.length * STEP_FIELDS);
  const maps: number[] = [];
  const [ofLeft, ofRight] = [0, 1].map(() => new Int32Array(INNER_STATES));
  function addMaps(left: number, right: number, variables: number[]): void {
    const size = sizeOf(cardinalities, variables);
    const small = size <= INNER_STATES;
    const a = offsetsIn(cardinalities, scopes[left], variables, small ? ofLeft : undefined);
    const b = offsetsIn(cardinalities, scopes[right], variables, small ? ofRight : undefined);
    for (let at = 0; at < size; at++) maps.push(a[at], b[at]);
  }
  let work = 0;
  joins.forEach(({ left, right, variable }, k) => {
    const scope = scopes[leafCount + k];
    let [cut, inner] = [scope.length, 1];
    while (cut > 0 && (inner === 1 || inner * cardinalities[scope[cut - 1]] <= INNER_STATES))
      inner *= cardinalities[scope[--cut]];
    const at = k * STEP_FIELDS;
    steps[at + LEFT] = left;
    steps[at + RIGHT] = right;
    steps[at + VARIABLE] = variable;
    steps[at + STATES] = variable < 0 ? 1 : cardinalities[variable];
    steps[at + LEFT_STRIDE] = strideIn(cardinalities, scopes[left], variable);
    steps[at + RIGHT_STRIDE] = strideIn(cardinalities, scopes[right], variable);
    steps[at + INNER] = inner;
    steps[at + MAPS] = maps.length;
    addMaps(left, right, scope.slice(cut));
    addMaps(left, right, scope.slice(0, cut));
    work += steps[at + STATES] * sizes[leafCount + k];
  });
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  return {
    variables: n,
    leaves: leafCount,
    starts,
    energies,
    steps,
    maps: new Int32Array(maps),
    largest,
    work,
  };
}

/** Picks a state for a step's variable, given the entries that state 0 takes in the two tables and each state's stride. */
export type Choose = (
  step: number,
  states: number,
  left: number,
  leftStride: number,
  right: number,
  rightStride: number,
) => number;

/** Walks down from the root. Returns the chosen state, and the entry that it takes in each table. */
export function descend(
  { variables, leaves, starts, steps, maps }: Tree,
  choose: Choose,
): { state: Int32Array; entries: Int32Array } {
  const state = new Int32Array(variables);
  const entries = new Int32Array(starts.length - 1);
  for (let step = steps.length / STEP_FIELDS - 1; step >= 0; step--) {
    const at = step * STEP_FIELDS;
    const [left, right, size] = [steps[at + LEFT], steps[at + RIGHT], steps[at + INNER]];
    const inner = steps[at + MAPS] + 2 * (entries[leaves + step] % size);
    const outer = steps[at + MAPS] + 2 * (size + Math.floor(entries[leaves + step] / size));
    entries[left] = maps[inner] + maps[outer];
    entries[right] = maps[inner + 1] + maps[outer + 1];
    if (steps[at + VARIABLE] < 0) continue;
    const [leftStride, rightStride] = [steps[at + LEFT_STRIDE], steps[at + RIGHT_STRIDE]];
    const value = choose(
      step,
      steps[at + STATES],
      starts[left] + entries[left],
      leftStride,
      starts[right] + entries[right],
      rightStride,
    );
    state[steps[at + VARIABLE]] = value;
    entries[left] += value * leftStride;
    entries[right] += value * rightStride;
  }
  return { state, entries };
}

/** One run of a step's inner loop: where it starts in the message and the two tables, and the maps that it follows. */
export type Run = (out: number, left: number, right: number, first: number, count: number) => void;

/** Calls `run` until it has met every product of a step. */
export function eachRun({ leaves, starts, steps, maps }: Tree, step: number, run: Run): void {
  const at = step * STEP_FIELDS;
  const [count, first] = [steps[at + INNER], steps[at + MAPS]];
  const end = starts[leaves + step + 1];
  for (let out = starts[leaves + step], outer = first + 2 * count; out < end; out += count, outer += 2) {
    const left = starts[steps[at + LEFT]] + maps[outer];
    const right = starts[steps[at + RIGHT]] + maps[outer + 1];
    for (let value = 0; value < steps[at + STATES]; value++)
      run(
        out,
        left + value * steps[at + LEFT_STRIDE],
        right + value * steps[at + RIGHT_STRIDE],
        first,
        count,
      );
  }
}

export const countSteps = ({ steps }: Tree): number => steps.length / STEP_FIELDS;
