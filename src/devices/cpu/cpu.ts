import { cores, cpuName } from "#platform";
import { approximationCost } from "../../methods/approximations.ts";
import { sampleCost } from "../../methods/score.ts";
import type { SpinModel } from "../../models/spin-model.ts";
import { batches, inOrder, ranges } from "../batching.ts";
import type { Device } from "../device.ts";
import { isPoolWarm, performInPool } from "./pool.ts";
import { perform, type Output, type Task, type TaskName } from "./tasks.ts";

/** A task takes about 10 ms: long beside a message, short beside a Ctrl-C. */
const TASK_SPINS = 22;
const TASK_COST = 2 ** TASK_SPINS;
const TASK_ITEMS = 256;

/** Enumerated states a second on one core, roughly. */
export const CORE_RATE = 4e8;

/** Groups models of one size into tasks. */
const tasksOf = <Item extends { model: SpinModel }>(items: Iterable<Item>, cost: (n: number) => number) =>
  batches(
    items,
    ({ model }) => Math.min(TASK_ITEMS, TASK_COST / cost(model.n)),
    ({ model }) => model.n,
  );

/** The CPU, for a job of this cost. Starting threads takes about 50 ms, so a small job stays on this one. */
export function cpuDevice(cost: number): Device {
  const threaded = cost > (isPoolWarm() ? 1 : 8) * TASK_COST;
  const run = async <Name extends TaskName>(task: Task<Name>): Promise<Output<Name>> =>
    threaded ? performInPool(task) : perform(task);
  const depth = threaded ? 4 * cores() : 1;
  return {
    backend: "cpu",
    name: `${cpuName()}, ${cores()} ${cores() === 1 ? "thread" : "threads"}`,
    blockSpins: TASK_SPINS,
    sampleSpins: TASK_SPINS + 3,

    sum: (blocks) =>
      inOrder(
        tasksOf(blocks, (n) => 2 ** n),
        depth,
        (input) => run({ name: "sum", input }),
      ),

    approximate: (method, all) =>
      inOrder(
        tasksOf(all, (n) => approximationCost(method, n)),
        depth,
        (problems) => run({ name: "approximate", input: { method, problems } }),
      ),

    sample: (cell, samples) =>
      inOrder(
        ranges(samples, () => Math.min(TASK_COST / sampleCost(cell), samples / depth + 1)),
        depth,
        (range) => run({ name: "sample", input: { cell, ...range } }),
      ),
  };
}
