// The kernels in shaders/approximate/ that carry out a plan, in one of three ways: with a thread for each run, with
// workgroups that walk through the spins in turn, or spread over the spins.

import { isMeanField, type Plan } from "../../../methods/approximate/approximations.ts";
import { PATIENCE } from "../../../methods/approximate/gibbs.ts";
import {
  CHAINS,
  DISCORD,
  QUANTILE,
  SLOW_SHARE,
  burnIn,
  discordAmong,
} from "../../../methods/approximate/pool.ts";
import { CONVERGED } from "../../../methods/approximate/problem.ts";
import { COLD, GREEDY_SWEEPS, HOT, SEARCH, type Effort } from "../../../methods/approximate/search.ts";
import { isNearBoltzmann } from "../../../models/weight.ts";
import { RECORD_WORDS, termPlanes } from "../buffers.ts";
import type { Variant } from "../kernels.ts";
import { join, type Routine } from "../program.ts";
import { MAX_KERNEL_SPINS, THREADS } from "../shape.ts";
import { SPARSE_BLOCK, graphWords, linkWords, type Layout } from "./graphs.ts";

/** Planes of `estimates`, counted from the end of the means. */
export const [STATUS, SCORE, HIGHEST, ERRORS] = [0, 1, 2, 3];

/** A thread's runs take one dispatch, which must be short. */
const MAX_THREAD_STEPS = 2000;

/** Whether a thread can take each run. Such a kernel reads `terms` rather than `graphs`. */
export const takesThreads = (plan: Plan, { n }: Layout): boolean =>
  isMeanField(plan.method) && n <= MAX_KERNEL_SPINS && plan.runs <= THREADS && plan.steps <= MAX_THREAD_STEPS;

const float = (value: number) => `f32(${value})`;

/** A kernel that reads `graphs`. */
export const onGraphs = (layout: Layout, variant: Variant): Variant => ({
  ...variant,
  constants: {
    N: layout.n,
    ROW: layout.row,
    SLOTS: layout.slots,
    ORDERED: layout.ordered,
    ...variant.constants,
  },
  conditions: { DENSE: layout.dense, ...variant.conditions },
});

/** Fills `estimates` for each model. Threads add the score only if it is to be `reported`. */
export function routineFor(
  plan: Plan,
  layout: Layout,
  r: number,
  { threads = false, reported = false },
): Routine {
  const { method, runs, steps, stepSizes, purpose } = plan;
  const { n } = layout;
  const constants = {
    N: n,
    RUNS: runs,
    STEPS: steps,
    STEP_SIZES: `array(${stepSizes.map(float).join()})`,
    STEP_SIZE_COUNT: stepSizes.length,
    PURPOSE: purpose,
    TOLERANCE: float(CONVERGED),
  };
  const conditions = { NEAR_BOLTZMANN: isNearBoltzmann(r), REPORTED: reported };
  const output = { stages: [], words: { estimates: n + ERRORS + (method === "gibbs" ? n : 0) } };
  if (threads) {
    const models = Math.floor(THREADS / runs);
    const variant = {
      file: "approximate/thread/main",
      modules: { chosen: `approximate/thread/${method}` },
      constants: { ...constants, MODELS: models },
      conditions,
    };
    return join(output, { stages: [{ variant, workgroups: 1 / models }], words: { terms: termPlanes(n) } });
  }
  const input = { stages: [], words: { graphs: graphWords(layout), links: linkWords(layout) } };
  if (method === "gibbs") return join(input, output, sampling(plan, layout, r, constants));
  if (!isMeanField(method)) return join(input, output, spreading(plan, layout, constants));
  const modules = { chosen: "approximate/walk/descent", rule: `approximate/walk/${method}` };
  const rounds = (method === "projection" ? steps : 2 * steps) + 7;
  const finish = { file: "approximate/walk/choose", constants };
  return join(input, output, walking(layout, { modules, constants, conditions }, finish, runs, rounds));
}

function sampling(
  { steps, replicas }: Plan,
  layout: Layout,
  r: number,
  common: Variant["constants"],
): Routine {
  const constants = {
    ...common,
    CHAINS,
    PATIENCE,
    REPLICAS: replicas,
    BURN_IN: burnIn(steps),
    QUANTILE: float(QUANTILE),
    SLOW_SHARE: float(SLOW_SHARE),
    DISCORD: float(DISCORD),
    DISCORD_IN_ONE: float(discordAmong(layout.n)),
  };
  const method = { modules: { chosen: "approximate/walk/gibbs" }, constants, conditions: { JUMPS: r < 0 } };
  const rounds = r < 0 ? 5 * steps : steps + 2 * Math.ceil(steps / PATIENCE);
  const finish = { file: "approximate/walk/pool", constants };
  return walking(layout, method, finish, CHAINS * replicas, rounds, replicas, rounds);
}

/** Fills each sample's `problems`, `weightings` and best state. */
export function searchRoutine(layout: Layout, { runs, steps }: Effort, more: Variant["constants"]): Routine {
  const constants = {
    ...more,
    RUNS: runs,
    STEPS: steps,
    PURPOSE: SEARCH,
    GREEDY_SWEEPS,
    HOT: float(HOT),
    COLD: float(COLD),
  };
  const method = { modules: { chosen: "approximate/walk/anneal" }, constants };
  return walking(layout, method, { file: "sweep/settle", constants }, runs, steps + 4, 1, steps);
}

/** Rounds that take a workgroup some milliseconds, given the couplings that it reads in each. */
const roundsAtOnce = (reads: number) => Math.ceil(2 ** 24 / reads);

/** A method that stops early is expected to be busy for no more dispatches than this. */
const USUALLY_BUSY = 8;

/** `together` walkers must share a workgroup. `busy` rounds are sure to be needed. */
function walking(
  layout: Layout,
  method: Omit<Variant, "file">,
  finish: Variant,
  count: number,
  rounds: number,
  together = 1,
  busy = 0,
): Routine {
  const { n, dense, row, slots, ordered } = layout;
  const walkers = dense ? 16 : together;
  const groups = Math.ceil(count / walkers);
  const threads = dense ? (n <= 256 ? 32 : 128) : SPARSE_BLOCK;
  const atOnce = roundsAtOnce(dense ? slots + 1024 * n : walkers * 32 * (slots + ordered));
  const shape = { WALKERS: walkers, GROUPS: groups, BLOCK: 16, ROUNDS_AT_ONCE: atOnce };
  const repeats = Math.ceil(rounds / atOnce);
  return {
    stages: [
      {
        variant: onGraphs(layout, {
          ...method,
          file: "approximate/walk/main",
          constants: { ...method.constants, ...shape, THREADS: threads },
        }),
        workgroups: groups,
        repeats,
        busy: Math.min(repeats, Math.max(busy / atOnce, USUALLY_BUSY)),
      },
      {
        variant: onGraphs(layout, {
          ...finish,
          constants: { ...finish.constants, ...shape, THREADS, LANE_BITS: Math.log2(THREADS) },
        }),
        workgroups: 1,
      },
    ],
    words: {
      values: groups * walkers * row,
      notes: 2 * groups * walkers * row,
      records: groups * walkers * RECORD_WORDS,
    },
  };
}

function spreading({ method, steps }: Plan, layout: Layout, constants: Variant["constants"]): Routine {
  const { n, dense, row, slots } = layout;
  const threads = Math.min(2 ** Math.ceil(Math.log2(row)), n > 2 ** 14 ? 256 : THREADS);
  const parts = n <= 2 * threads ? 1 : Math.min(Math.ceil(n / threads), threads);
  // A strip takes each thread about a million multiplications.
  const strip = dense ? 16 * Math.ceil(2 ** 16 / row) : n;
  const rounds = method === "bp" ? steps + 3 : Math.ceil(n / strip) + 6;
  const atOnce = parts > 1 ? 1 : roundsAtOnce(8 * slots);
  const repeats = Math.ceil(rounds / atOnce);
  const variant = onGraphs(layout, {
    file: "approximate/spread/main",
    modules: { chosen: `approximate/spread/${method}` },
    constants: {
      ...constants,
      THREADS: threads,
      LANE_BITS: Math.log2(threads),
      PARTS: parts,
      STRIP: strip,
      ROUNDS_AT_ONCE: atOnce,
    },
  });
  return {
    stages: [{ variant, workgroups: parts, repeats, busy: Math.min(repeats, USUALLY_BUSY) }],
    words: { values: 3 * row, notes: method === "bp" ? 2 * slots : 0, records: parts * RECORD_WORDS },
  };
}
