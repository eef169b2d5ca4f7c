// Max-sum over a tree: the best states in order, and how many tie for first place.

import FlatQueue from "flatqueue";
import { countSteps, descend, eachRun, STEP_FIELDS, VARIABLE, type Run, type Tree } from "./tree.ts";
import { workspace } from "./workspace.ts";

/** For each entry of each table, the highest `direction`·E that the leaves below it can add up to. */
function maximise(tree: Tree, direction: number): Float64Array {
  const { starts, energies, maps } = tree;
  const best = workspace(0, starts.at(-1)! + 2 * tree.largest).fill(-Infinity, 0, starts.at(-1));
  energies.forEach((energy, at) => energy > -Infinity && (best[at] = direction * energy));
  const up: Run = (out, left, right, first, count) => {
    for (let k = 0, map = first; k < count; k++, map += 2) {
      const sum = best[(left + maps[map]) | 0] + best[(right + maps[map + 1]) | 0];
      best[(out + k) | 0] = Math.max(best[(out + k) | 0], sum);
    }
  };
  for (let step = 0, end = countSteps(tree); step < end; step++) eachRun(tree, step, up);
  return best;
}

/** The states whose `direction`·E comes within `tie` of the highest at every step. */
function countTies(tree: Tree, best: Float64Array, tie: number): number {
  const { starts, energies, maps } = tree;
  const counts = workspace(1, best.length)
    .fill(1, 0, energies.length)
    .fill(0, energies.length, starts.at(-1));
  const up: Run = (out, left, right, first, count) => {
    for (let k = 0, map = first; k < count; k++, map += 2) {
      const [a, b] = [left + maps[map], right + maps[map + 1]];
      if (best[out + k] - (best[a] + best[b]) <= tie) counts[out + k] += counts[a] * counts[b];
    }
  };
  for (let step = 0, end = countSteps(tree); step < end; step++) eachRun(tree, step, up);
  return counts[starts.at(-1)! - 1];
}

/** The states that follow `parent` down to `step`, and there take `value`. The best of them falls short by `loss`. */
interface Branch {
  parent: Int32Array;
  step: number;
  value: number;
  loss: number;
}

export interface Wish {
  direction: 1 | -1;
  count: number;
  /** If given, the states that tie for first place are counted. */
  tie?: number;
}

/** Up to `count` allowed states from the highest `direction`·E down, by Lawler's partition of the rest. */
export function bestStates(
  tree: Tree,
  { direction, count, tie }: Wish,
): { states: Int32Array[]; ties: number } {
  const best = maximise(tree, direction);
  const states: Int32Array[] = [];
  const branches = new FlatQueue<Branch>();
  // The smallest losses met so far, with the largest on top. No branch beyond them can be needed.
  const bar = new FlatQueue<undefined>();
  const offer = (branch: Branch) => {
    branches.push(branch, branch.loss);
    bar.push(undefined, -branch.loss);
    if (bar.length > count) bar.pop();
  };
  if (best[tree.starts.at(-1)! - 1] > -Infinity)
    offer({ parent: new Int32Array(0), step: Infinity, value: 0, loss: 0 });

  while (states.length < count && branches.length > 0) {
    const branch = branches.pop()!;
    const parent = new Int32Array(tree.variables);
    const { state } = descend(tree, (step, values, left, leftStride, right, rightStride) => {
      if (step > branch.step) return branch.parent[tree.steps[step * STEP_FIELDS + VARIABLE]];
      if (step === branch.step) return branch.value;
      const sumAt = (value: number) => best[left + value * leftStride] + best[right + value * rightStride];
      let chosen = 0;
      for (let value = 1; value < values; value++) if (sumAt(value) > sumAt(chosen)) chosen = value;
      for (let value = 0; value < values; value++) {
        const loss = branch.loss + (sumAt(chosen) - sumAt(value));
        if (value !== chosen && loss < (bar.length < count ? Infinity : -bar.peekValue()!))
          offer({ parent, step, value, loss });
      }
      return chosen;
    });
    parent.set(state);
    states.push(parent);
  }
  return { states, ties: tie === undefined ? NaN : countTies(tree, best, tie) };
}
