// What a queue is asked to run.

import { BUFFERS, type BufferName } from "./buffers.ts";
import type { Variant } from "./kernels.ts";

export interface Stage {
  variant: Variant;
  /** Workgroups to a model. */
  workgroups: number;
  /**
   * For a kernel that goes on from where it stopped: how often it is dispatched, each time in a submission of its own, and
   * about how many of those have work to do. It finds `records` cleared.
   */
  repeats?: number;
  busy?: number;
}

/** A sequence of kernels. */
export interface Routine {
  stages: Stage[];
  /** The words that each model takes in each buffer. */
  words: Partial<Record<BufferName, number>>;
}

/** A routine to run on batches of models. */
export interface Program extends Routine {
  /** The buffers to read back. */
  outputs: BufferName[];
  /** Of one model, in enumerated states. */
  cost: number;
}

/** One after another, in the same buffers. */
export function join(...routines: Routine[]): Routine {
  const most = (name: BufferName) => Math.max(...routines.map(({ words }) => words[name] ?? 0));
  return {
    stages: routines.flatMap(({ stages }) => stages),
    words: Object.fromEntries(BUFFERS.filter(most).map((name) => [name, most(name)])),
  };
}
