import type { Trial } from "../methods/approximate/approximations.ts";
import type { Estimate } from "../methods/approximate/problem.ts";
import type { Bins, Counts, PartSum, PartsWeighing } from "../methods/enumerate/factors.ts";
import type { Block, BlockSum } from "../methods/enumerate/spins.ts";
import type { Axes, Tiling } from "../methods/enumerate/tiling.ts";
import type { Cell } from "../methods/sweep/cell.ts";
import type { Scores } from "../methods/sweep/score.ts";
import type { Range } from "./batching.ts";

/** The least and the most that a piece of stored work costs, in enumerated states: some milliseconds, and about a minute. */
export interface Grain {
  least: number;
  most: number;
}

export const CPU_GRAIN: Grain = { least: 2 ** 22, most: 2 ** 36 };
export const CARD_GRAIN: Grain = { least: 2 ** 34, most: 2 ** 46 };

/**
 * Somewhere to do the heavy arithmetic. A device decides how to batch its work, but answers in the order
 * asked and with values that do not depend on the batching. It knows nothing of files, options or results.
 */
export interface Device {
  backend: "cpu" | "gpu";
  name: string;
  grain: Grain;
  /** The most spins in a block given to `sum`. */
  blockSpins: number;
  /** The most spins in an enumerated cell given to `sample`. */
  sampleSpins: number;
  /** The most states along each axis of a tiling. */
  axes: Axes<number>;
  sum(blocks: Iterable<Block>): AsyncIterable<BlockSum[]>;
  sumParts(tiling: Tiling, weighing: PartsWeighing, parts: Iterable<number>): AsyncIterable<PartSum[]>;
  countParts(tiling: Tiling, bins: Bins, parts: Iterable<number>): AsyncIterable<Counts>;
  /** Whether its memory is enough for a trial. */
  holds(trial: Trial): boolean;
  /** A batch is empty when there is only progress to report. */
  approximate(trials: Iterable<Trial>): AsyncIterable<Estimate[]>;
  /** No batch of scores spans two ranges, and each is valid only until the next is requested. */
  sample(cell: Cell, samples: Iterable<Range>): AsyncIterable<Scores>;
}
