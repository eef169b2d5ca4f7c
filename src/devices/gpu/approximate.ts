// Runs an approximation on a list of models with shaders/methods/approximate.wgsl.

import { splitWords } from "../../math/random.ts";
import { approximationCost, approximations, type ApproximationName } from "../../methods/approximations.ts";
import { CONVERGED, STATUSES, type Estimate } from "../../methods/approximation.ts";
import type { Problem } from "../../methods/mean-field.ts";
import { isNearBoltzmann } from "../../models/weight.ts";
import { batches, inOrder } from "../batching.ts";
import { PROBLEM_WORDS, eachTerm, packBatch, termPlanes } from "./buffers.ts";
import { IN_FLIGHT, type Program, type Queue, type Stage } from "./queue.ts";
import { THREADS } from "./shape.ts";

/** Stands in for r = 0 and t = 0, where the formulas take their limits. Its square is still a float32. */
export const NUDGE = 1e-12;

export function methodStage(method: ApproximationName, n: number, r: number): Stage {
  const { runs, purpose } = approximations[method];
  const models = Math.floor(THREADS / runs);
  const constants = { N: n, RUNS: runs, MODELS: models, PURPOSE: purpose, TOLERANCE: `${CONVERGED}` };
  const conditions = { NEAR_BOLTZMANN: isNearBoltzmann(r) };
  return { variant: { file: "methods/approximate", method, constants, conditions }, workgroups: 1 / models };
}

export function approximateOnGpu(
  queue: Queue,
  method: ApproximationName,
  problems: Iterable<Problem>,
): AsyncIterable<Estimate[]> {
  const programFor = ({ model: { n }, r }: Problem): Program => ({
    stages: [methodStage(method, n, r)],
    words: { terms: termPlanes(n), problems: PROBLEM_WORDS, estimates: n + 1 },
    outputs: ["estimates"],
    cost: approximationCost(method, n) + 1,
  });
  const kind = ({ model, r, seed }: Problem) => [model.n, isNearBoltzmann(r), seed].join();
  const room = (first: Problem) => queue.capacity(programFor(first));

  return inOrder(batches(problems, room, kind), IN_FLIGHT, async (batch) => {
    const count = batch.length;
    const {
      model: { n },
      seed,
    } = batch[0];
    const terms = new Float32Array(count * termPlanes(n));
    batch.forEach(({ model }, k) => eachTerm(model, (value, plane) => (terms[plane * count + k] = value)));
    const inputs = { batch: packBatch(count, n, seed), terms, problems: packProblems(batch) };
    const readback = await queue.run(programFor(batch[0]), count, inputs);
    const [planes] = readback.outputs;
    const estimates = batch.map((_, k) => ({
      means: Float64Array.from({ length: n }, (_, i) => planes[i * count + k]),
      status: STATUSES[planes[n * count + k]],
    }));
    readback.release();
    return estimates;
  });
}

function packProblems(batch: Problem[]): Uint32Array {
  const words = new Uint32Array(batch.length * PROBLEM_WORDS);
  const floats = new Float32Array(words.buffer);
  batch.forEach(({ r, base, best, sample }, k) => {
    const state = best.reduce((bits, spin, i) => (spin > 0 ? bits | (1 << i) : bits), 0);
    floats.set([r || NUDGE, 1 - r || NUDGE, base], k * PROBLEM_WORDS);
    words.set([state, ...splitWords(sample)], k * PROBLEM_WORDS + 3);
  });
  return words;
}
