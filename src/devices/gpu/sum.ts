// Sums blocks of a spin model's states with shaders/enumerate/sum.wgsl or multiply.wgsl.

import {
  PROOF_SHARE,
  addMagnetisation,
  addMoments,
  emptySum,
  type Block,
  type BlockSum,
} from "../../methods/enumerate/spins.ts";
import { condition, eachSpinTerm, magnitudeOf, termPlanes } from "../../models/spin-model.ts";
import { batches, inOrder } from "../batching.ts";
import { sumBlock } from "../cpu/sum-block.ts";
import { WEIGHTING_WORDS, packBatch } from "./buffers.ts";
import type { Program } from "./program.ts";
import { IN_FLIGHT, type Queue } from "./queue.ts";
import { MIN_PRODUCT_SPINS, PRODUCT_TILE_BITS, productShapeOf, shapeOf, type Shape } from "./shape.ts";
import { UNIT, energyArray, formOf, packWeightings, passes } from "./weighting.ts";

/** The factors of a weight can be e to twice this apart, and must stay within float32. Colder models skip most tiles instead. */
const MAX_INNER_LOG_WEIGHT = 20;

function factorises({ model: { n, couplings }, weight, thermal, held }: Block): boolean {
  if (weight?.r !== 0 || thermal || held !== undefined || n < MIN_PRODUCT_SPINS) return false;
  let reach = 0;
  for (let i = 0; i < PRODUCT_TILE_BITS; i++)
    for (let j = 0; j < i; j++) reach += Math.abs(couplings[i * n + j]);
  return weight.slope * reach <= MAX_INNER_LOG_WEIGHT;
}

interface Recipe {
  program: Program;
  shape: Shape;
  exact: boolean;
  product: boolean;
}

function recipeFor(block: Block): Recipe {
  const { n } = block.model;
  const product = factorises(block);
  const exact = product || block.delicate;
  const magnetic = block.held !== undefined;
  const shape = product ? productShapeOf(n, block) : shapeOf(n, exact, { ...block, magnetic });
  const form = formOf(block);
  const variant = {
    file: product ? "enumerate/multiply" : "enumerate/sum",
    constants: { ...shape.constants, ...form.constants },
    conditions: { ...form.conditions, EXACT: exact, GUESSED: true, PAIRED: block.paired, MAGNETIC: magnetic },
  };
  const program: Program = {
    stages: [{ variant, workgroups: shape.workgroups }],
    words: {
      terms: termPlanes(n) * (exact ? 2 : 1),
      weightings: WEIGHTING_WORDS,
      partials: shape.parts * shape.record,
    },
    outputs: ["partials"],
    cost: 2 ** n * (block.weight ? 1 : PROOF_SHARE),
  };
  return { program, shape, exact, product };
}

function kindOf(block: Block): string {
  const { constants, conditions } = formOf(block);
  return [
    block.model.n,
    block.paired,
    block.held === undefined,
    !block.weight,
    factorises(block),
    constants.EXPONENT,
    ...Object.values(conditions),
  ].join();
}

/** Tiny models cost the GPU nothing, but each one waiting in a batch takes the host's memory. */
const MAX_BLOCKS = 2 ** 14;

export function sumOnGpu(queue: Queue, blocks: Iterable<Block>): AsyncIterable<BlockSum[]> {
  const room = (first: Block) => Math.min(queue.capacity(recipeFor(first).program), MAX_BLOCKS);
  return inOrder(batches(blocks, room, kindOf), IN_FLIGHT, async (batch) => {
    const recipe = recipeFor(batch[0]);
    const { n } = batch[0].model;
    const { array: terms, put } = energyArray(batch.length * termPlanes(n), recipe.exact);
    batch.forEach(({ model }, k) =>
      eachSpinTerm(model, (height, plane) => put(plane * batch.length + k, height)),
    );
    const inputs = { batch: packBatch(batch.length, n), terms, weightings: packWeightings(batch) };
    const readback = await queue.run(recipe.program, batch.length, inputs);
    const size = recipe.shape.parts * recipe.shape.record;
    const sums = batch.map((block, k) =>
      addParts(block, recipe, readback.outputs[0].subarray(k * size, (k + 1) * size)),
    );
    readback.release();
    return sums;
  });
}

function sumEvery(values: Float32Array, first: number, stride: number): number {
  let sum = 0;
  for (let at = first; at < values.length; at += stride) sum += values[at];
  return sum;
}

/** Adds a block's parts in float64, always in the same order. */
function addParts(block: Block, { shape, product }: Recipe, records: Float32Array): BlockSum {
  const { model, paired, thermal, held, low, high } = block;
  const { record, partSpins, pairsAt, parts } = shape;
  const sum = emptySum(model.n, paired, low, high);
  let lowest = 0;
  let highest = 0;
  for (let at = 0; at < records.length; at += record) {
    sum.total += records[at];
    sum.height += records[at + 1] * UNIT;
    if (records[at + 2] > records[lowest + 2]) lowest = at;
    if (records[at + 3] > records[highest + 3]) highest = at;
    if (thermal) {
      sum.square += records[at + record - 2] * UNIT * UNIT;
      sum.logs += records[at + record - 1];
    }
    if (held !== undefined) addMagnetisation(sum, records.subarray(at + record - (thermal ? 8 : 4)));
    if (paired) {
      const [moments, pairs] = [records.subarray(at + 4), records.subarray(at + pairsAt)];
      addMoments(sum, { total: records[at], moments, pairs }, partSpins, at / record);
    }
  }
  if (!paired) for (let i = 0; i < model.n; i++) sum.moments[i] = sumEvery(records, 4 + i, record);
  if (block.surveyed) {
    sum.highs = Array.from({ length: parts }, (_, part) => records[part * record + 3] * UNIT);
    return sum;
  }

  const rounded = product ? MAX_INNER_LOG_WEIGHT / block.weight!.slope : block.delicate ? 0 : Infinity;
  const reach = Math.min(rounded, magnitudeOf(model) + Math.abs(model.constant));
  const rescan = (at: number) =>
    sumBlock({
      ...block,
      weight: undefined,
      held: undefined,
      model: condition(model, partSpins, at / record),
    });
  if (passes(records[lowest + 2], -low, reach)) sum.low = rescan(lowest).low;
  if (passes(records[highest + 3], high, reach)) sum.high = rescan(highest).high;
  return sum;
}
