// A junction tree in binary form: each step multiplies two tables and sums out at most one variable.
//
// The leaves are the model's tables and the last step gives a single number. Only the messages are stored, never a
// clique's table, and a pass back through the same steps gives every leaf's marginal with no division.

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

/** Each thread holds all the messages, so a large tree gets few threads. */
export const threadsFor = ({ starts }: Tree): number => Math.floor(MAX_ENTRIES / starts.at(-1)!);
