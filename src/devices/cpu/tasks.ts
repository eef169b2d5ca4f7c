// The work that a CPU thread can be given.

import { approximations, type ApproximationName } from "../../methods/approximations.ts";
import { Enumeration, type Block } from "../../methods/enumerate.ts";
import { approximate } from "../../methods/approximation.ts";
import type { Problem } from "../../methods/mean-field.ts";
import {
  drawLandscape,
  emptyScores,
  needsWeights,
  score,
  type Cell,
  type Scores,
} from "../../methods/score.ts";
import type { Range } from "../batching.ts";
import { sumBlock } from "./sum-block.ts";

const tasks = {
  sum: (blocks: Block[]) => blocks.map((block) => sumBlock(block)),

  approximate: ({ method, problems }: { method: ApproximationName; problems: Problem[] }) =>
    problems.map((problem) => approximate(approximations[method], problem)),

  sample({ cell, first, count }: Range & { cell: Cell }): Scores {
    const scores = emptyScores(cell, count);
    for (let row = 0; row < count; row++) {
      const landscape = drawLandscape(cell, first + row);
      let pass: Enumeration;
      do {
        pass = new Enumeration(landscape, needsWeights(cell));
        for (const block of pass.blocks(Infinity)) pass.add(sumBlock(block, true));
      } while (!pass.settle());
      score(cell, first + row, pass, scores, row);
    }
    return scores;
  },
};

export type TaskName = keyof typeof tasks;
export type Input<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type Output<Name extends TaskName> = ReturnType<(typeof tasks)[Name]>;

export interface Task<Name extends TaskName = TaskName> {
  name: Name;
  input: Input<Name>;
}

export function perform<Name extends TaskName>({ name, input }: Task<Name>): Output<Name> {
  const table: { [Each in TaskName]: (input: Input<Each>) => Output<Each> } = tasks;
  return table[name](input);
}
