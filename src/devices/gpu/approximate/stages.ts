// The shapes of the kernels that take several dispatches: those that walk through the variables in turn, and those that
// are spread over the spins.

import { RECORD_WORDS } from "../buffers.ts";
import type { Variant } from "../kernels.ts";
import type { Routine, Stage } from "../program.ts";
import { THREADS } from "../shape.ts";
import { onGraphs, type Layout } from "./layout.ts";
import { SPARSE_BLOCK } from "./order.ts";

/** A method that stops early is expected to be busy for no more dispatches than this. */
const USUALLY_BUSY = 8;

/** A workgroup takes some milliseconds over this many of a matrix's entries. */
const DISPATCH_WORK = 2 ** 24;

/** Of rounds that each cost this much. `sure` of them are sure to be needed. */
function repeating(variant: Variant, workgroups: number, work: number, rounds: number, sure = 0): Stage {
  const atOnce = Math.ceil(DISPATCH_WORK / work);
  const repeats = Math.ceil(rounds / atOnce);
  return {
    variant: { ...variant, constants: { ...variant.constants, ROUNDS_AT_ONCE: atOnce } },
    workgroups,
    repeats,
    busy: Math.min(repeats, Math.max(sure / atOnce, USUALLY_BUSY)),
  };
}

export interface Walk extends Omit<Variant, "file"> {
  /** The kernel that makes an answer of the walkers, with a workgroup for each model. */
  finish: string;
  walkers: number;
  /** How many of them must share a workgroup. */
  together?: number;
  rounds: number;
  sureRounds?: number;
}

function shapeOf({ kind, sizes }: Layout, { walkers, together = 1 }: Walk) {
  const { N, SLOTS, ORDERED = 0, MESSAGES = 0 } = sizes;
  if (kind === "dense") return { side: 16, threads: N <= 256 ? 32 : 128, work: SLOTS + 1024 * N };
  if (kind === "sparse")
    return { side: together, threads: SPARSE_BLOCK, work: together * 32 * (SLOTS + ORDERED) };
  const side = Math.min(2 ** Math.ceil(Math.log2(walkers)), 32);
  return { side, threads: side, work: 1024 * (SLOTS + Math.max(MESSAGES, N)) };
}

export function walking(layout: Layout, walk: Walk): Routine {
  const { finish, walkers, rounds, sureRounds, conditions } = walk;
  const { side, threads, work } = shapeOf(layout, walk);
  const groups = Math.ceil(walkers / side);
  const constants = { ...walk.constants, WALKERS: side, GROUPS: groups, BLOCK: 16 };
  const modules = { traversal: `walk/${layout.kind}`, ...walk.modules };
  const main = {
    file: "approximate/walk/main",
    modules,
    conditions,
    constants: { ...constants, THREADS: threads },
  };
  const last = { file: finish, constants: { ...constants, THREADS, LANE_BITS: Math.log2(THREADS) } };
  const values = groups * side * layout.sizes.ROW;
  return {
    stages: [
      repeating(onGraphs(layout, main), groups, work, rounds, sureRounds),
      { variant: onGraphs(layout, last), workgroups: 1 },
    ],
    words: { values, notes: 2 * values, records: groups * side * RECORD_WORDS },
  };
}

export function spreading(layout: Layout, method: string, steps: number): Routine {
  const { N, ROW, SLOTS } = layout.sizes;
  const threads = Math.min(2 ** Math.ceil(Math.log2(ROW)), N > 2 ** 14 ? 256 : THREADS);
  const parts = N <= 2 * threads ? 1 : Math.min(Math.ceil(N / threads), threads);
  // A strip of the closure takes each thread about a million multiplications.
  const strip = layout.kind === "dense" ? 16 * Math.ceil(2 ** 16 / ROW) : N;
  const rounds = method === "bp" ? steps + 3 : Math.ceil(N / strip) + 6;
  const variant = onGraphs(layout, {
    file: "approximate/spread/main",
    modules: { method: `spread/${method}` },
    constants: { THREADS: threads, LANE_BITS: Math.log2(threads), PARTS: parts, STRIP: strip, STEPS: steps },
  });
  return {
    stages: [repeating(variant, parts, parts > 1 ? DISPATCH_WORK : 8 * SLOTS, rounds)],
    words: { values: 3 * ROW, notes: method === "bp" ? 2 * SLOTS : 0, records: parts * RECORD_WORDS },
  };
}
