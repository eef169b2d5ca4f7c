// The work that a CPU thread can be given.

import { approximate, runOnce, type Trial } from "../../methods/approximate/approximations.ts";
import { anneal, type Effort } from "../../methods/approximate/search.ts";
import type { Complex } from "../../math/complex.ts";
import { Summary } from "../../math/summary.ts";
import { Messages } from "../../methods/eliminate/boltzmann.ts";
import { drawFromTree, type Request } from "../../methods/eliminate/draw.ts";
import { bestStates, type Wish } from "../../methods/eliminate/maxima.ts";
import type { Tree } from "../../methods/eliminate/tree.ts";
import type { Bins, PartsWeighing } from "../../methods/enumerate/factors.ts";
import { SpinPass, type Block } from "../../methods/enumerate/spins.ts";
import type { Tiling } from "../../methods/enumerate/tiling.ts";
import type { Graph } from "../../models/graph.ts";
import { emptyScores, score, type Cell, type Scores, type Truth } from "../../methods/score.ts";
import { aimOf, drawLandscape, estimateTruth, truthOf } from "../../methods/truth.ts";
import type { Range } from "../batching.ts";
import { divergeParts, type Pair } from "./diverge.ts";
import { drawStates, highestStates, type Draws } from "./pick-states.ts";
import { sumBlock } from "./sum-block.ts";
import { countParts, sumParts } from "./sum-parts.ts";

function enumerateTruth(cell: Cell, sample: number): Truth | undefined {
  for (const landscape = drawLandscape(cell, sample); ;) {
    const pass = new SpinPass(landscape, aimOf(cell));
    for (const block of pass.blocks(Infinity)) pass.add(sumBlock(block, true));
    if (pass.settle()) return truthOf(cell, sample, pass);
  }
}

const tasks = {
  sum: (blocks: Block[]) => blocks.map((block) => sumBlock(block)),

  approximate: (trials: Trial[]) => trials.map(approximate),
  runOnce: (run: number, trial: Trial) => runOnce(trial, run),
  anneal: ({ effort, run }: { effort: Effort; run: number }, graph: Graph) => anneal(graph, effort, run),

  sample({ cell, first, count }: Range & { cell: Cell }): Scores {
    const scores = emptyScores(cell, count);
    for (let row = 0; row < count; row++) {
      const sample = first + row;
      score(cell, cell.reference ? estimateTruth(cell, sample) : enumerateTruth(cell, sample), scores, row);
    }
    return scores;
  },

  summarise(values: Float32Array | Float64Array): Summary {
    const summary = new Summary();
    summary.add(values);
    return summary;
  },

  sumParts: ({ weighing, parts }: { weighing: PartsWeighing; parts: number[] }, tiling: Tiling) =>
    sumParts(tiling, weighing, parts),
  countParts: ({ bins, parts }: { bins: Bins; parts: number[] }, tiling: Tiling) =>
    countParts(tiling, bins, parts),
  highestStates: (
    { parts, count, above }: { parts: number[]; count: number; above: number },
    tiling: Tiling,
  ) => highestStates(tiling, parts, count, above),
  drawStates: ({ weighing, draws }: { weighing: PartsWeighing; draws: Draws[] }, tiling: Tiling) =>
    draws.map((each) => drawStates(tiling, weighing, each)),
  divergeParts: (parts: number[], pair: Pair) => ({ parts: parts.length, total: divergeParts(pair, parts) }),

  marginals: (beta: Complex, tree: Tree) => new Messages(tree, beta).marginals(),
  bestStates: (wish: Wish, tree: Tree) => bestStates(tree, wish),
  drawFromTree: (request: Request, tree: Tree) => drawFromTree(tree, request),
};

export type TaskName = keyof typeof tasks;
export type Input<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type Shared<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[1];
export type Output<Name extends TaskName> = ReturnType<(typeof tasks)[Name]>;

export interface Task<Name extends TaskName = TaskName> {
  name: Name;
  input: Input<Name>;
  /** Large, and the same for many tasks, so a thread is sent it only once. */
  shared: Shared<Name>;
}

export function perform<Name extends TaskName>({ name, input, shared }: Task<Name>): Output<Name> {
  const table: { [Each in TaskName]: (input: Input<Each>, shared: Shared<Each>) => Output<Each> } = tasks;
  return table[name](input, shared);
}

let held: Task["shared"];

/** For a thread of the pool, whose tasks leave out a `shared` that it was sent before. */
export const performOnThread = (task: Task): unknown =>
  perform({ ...task, shared: (held = task.shared ?? held) });
