// Sums blocks of states with shaders/enumerate/sum.wgsl.

import type { Block, BlockSum } from "../../methods/enumerate.ts";
import { condition, magnitudeOf } from "../../models/spin-model.ts";
import { isNearBoltzmann, type Weight } from "../../models/weight.ts";
import { batches, inOrder } from "../batching.ts";
import { sumBlock } from "../cpu/sum-block.ts";
import { WEIGHTING_WORDS, eachTerm, packBatch, termPlanes } from "./buffers.ts";
import { IN_FLIGHT, type Program, type Queue } from "./queue.ts";
import { shapeOf, type Shape } from "./shape.ts";

/** The kernel's unit of energy, in heights. It is also where an exact energy splits into two words. */
const UNIT = 2 ** 22;

/** The cheapest weight, for a pass that only checks the extremes. */
const FLAT: Weight = { r: 0, slope: 0, intercept: 1 };

/** Which of the forms in shaders/common/weight.wgsl to compile. */
export function weightForm(r: number, cutOff: boolean): Record<string, boolean> {
  const near = isNearBoltzmann(r);
  return { BOLTZMANN: r === 0, NEAR_BOLTZMANN: near, CUT_OFF: cutOff && r > 0 && !near };
}

function conditionsOf({
  weight: { r, slope, intercept } = FLAT,
  delicate,
  low,
}: Block): Record<string, boolean> {
  // Rounding must not carry a small bracket below zero unguarded.
  return { ...weightForm(r, intercept + r * slope * low < 1e-3), EXACT: delicate, GUESSED: true };
}

function programFor(block: Block): Program {
  const { n } = block.model;
  const { constants, workgroups, parts, record } = shapeOf(n, block.delicate);
  return {
    stages: [{ variant: { file: "enumerate/sum", constants, conditions: conditionsOf(block) }, workgroups }],
    words: {
      terms: termPlanes(n) * (block.delicate ? 2 : 1),
      weightings: WEIGHTING_WORDS,
      partials: parts * record,
    },
    outputs: ["partials"],
    cost: 2 ** n,
  };
}

/** Tiny models cost the GPU nothing, but each one waiting in a batch takes the host's memory. */
const MAX_BLOCKS = 2 ** 14;

export function sumOnGpu(queue: Queue, blocks: Iterable<Block>): AsyncIterable<BlockSum[]> {
  const kind = (block: Block) => [block.model.n, ...Object.values(conditionsOf(block))].join();
  const room = (first: Block) => Math.min(queue.capacity(programFor(first)), MAX_BLOCKS);
  return inOrder(batches(blocks, room, kind), IN_FLIGHT, async (batch) => {
    const {
      model: { n },
      delicate,
    } = batch[0];
    const inputs = {
      batch: packBatch(batch.length, n),
      terms: packTerms(batch),
      weightings: packWeightings(batch),
    };
    const readback = await queue.run(programFor(batch[0]), batch.length, inputs);
    const shape = shapeOf(n, delicate);
    const size = shape.parts * shape.record;
    const sums = batch.map((block, k) =>
      addParts(block, shape, readback.outputs[0].subarray(k * size, (k + 1) * size)),
    );
    readback.release();
    return sums;
  });
}

function packTerms(batch: Block[]): Float32Array | Int32Array {
  const count = batch.length;
  const {
    model: { n },
    delicate,
  } = batch[0];
  const terms = delicate
    ? new Int32Array(2 * count * termPlanes(n))
    : new Float32Array(count * termPlanes(n));
  batch.forEach(({ model }, k) =>
    eachTerm(model, (height, plane) => {
      const at = plane * count + k;
      if (delicate) {
        const high = Math.round(height / UNIT);
        terms[2 * at] = high;
        terms[2 * at + 1] = height - high * UNIT;
      } else {
        terms[at] = height / UNIT;
      }
    }),
  );
  return terms;
}

function packWeightings(batch: Block[]): Float32Array {
  return new Float32Array(
    batch.flatMap(({ weight = FLAT, low, high }) => [
      weight.r,
      weight.slope * UNIT,
      weight.intercept,
      low / UNIT,
      high / UNIT,
    ]),
  );
}

/** Adds a block's parts in float64, always in the same order. */
function addParts(block: Block, { record, partSpins }: Shape, records: Float32Array): BlockSum {
  const { n } = block.model;
  const sum: BlockSum = {
    total: 0,
    height: 0,
    moments: new Float64Array(n),
    low: block.low,
    high: block.high,
  };
  let lowest = 0;
  let highest = 0;
  for (let at = 0; at < records.length; at += record) {
    sum.total += records[at];
    sum.height += records[at + 1] * UNIT;
    if (records[at + 2] > records[lowest + 2]) lowest = at;
    if (records[at + 3] > records[highest + 3]) highest = at;
    for (let i = 0; i < n; i++) sum.moments[i] += records[at + 4 + i];
  }

  // The kernel's extremes are rounded. Where one passes the known extreme by more than that, the search
  // was wrong, and the CPU finds the exact height within the part.
  const scale = block.delicate ? 0 : magnitudeOf(block.model) + Math.abs(block.model.constant);
  const passes = (found: number, known: number) =>
    found * UNIT - known > 2 ** -22 * Math.max(scale, Math.abs(known));
  const rescan = (at: number) =>
    sumBlock({ ...block, weight: undefined, model: condition(block.model, partSpins, at / record) });
  if (passes(records[lowest + 2], -block.low)) sum.low = rescan(lowest).low;
  if (passes(records[highest + 3], block.high)) sum.high = rescan(highest).high;
  return sum;
}
