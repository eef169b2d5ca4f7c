// Passes over the parts of a factor model with the kernels in shaders/factors/.

import {
  FINEST_SHIFT,
  type Bins,
  type PartSum,
  type PartsWeighing,
} from "../../methods/enumerate/factors.ts";
import { locatePart, partSize, type Axes, type Tiling } from "../../methods/enumerate/tiling.ts";
import { batches, inOrder } from "../batching.ts";
import { sumParts } from "../cpu/sum-parts.ts";
import type { BufferName } from "./buffers.ts";
import type { Program } from "./program.ts";
import { IN_FLIGHT, type Queue } from "./queue.ts";
import { UNIT, energyArray, formOf, packWeightings, passes } from "./weighting.ts";

/** A thread keeps this many columns and their sums in registers. */
const AXIS = 32;

/** The most that every device allows. Lanes of three states fill 243 of them. */
const THREADS = 256;

export const GPU_AXES: Axes<number> = [AXIS, AXIS, AXIS, THREADS];

/** Floats before a record's sums. */
const HEAD = 6;

/** Runs a kernel on batches of parts, and passes each batch's output to `read`. */
function submit<Result>(
  queue: Queue,
  tiling: Tiling,
  { variant, words, output, inputs, bins, most }: Launch,
  parts: Iterable<number>,
  read: (output: Float32Array, batch: number[]) => Result,
): AsyncIterable<Result> {
  const { sizes, ends, heights, tables, maps } = tiling;
  const terms = energyArray(heights.length, variant.conditions!.EXACT);
  for (let at = 0; at < heights.length; at++) terms.put(at, heights[at]);
  const origin = energyArray(1, true);
  origin.put(0, bins.origin);
  const batch = new Int32Array([...sizes, ...ends, ...origin.array, bins.shift - FINEST_SHIFT, bins.count]);

  const constants = { ...variant.constants, AXIS, THREADS, LANE_BITS: Math.log2(THREADS), COLUMNS: sizes[0] };
  const conditions = { ...variant.conditions, FORBIDS: tiling.forbids };
  const program: Program = {
    stages: [{ variant: { ...variant, constants, conditions }, workgroups: 1 }],
    words: { ...words, partStarts: tables.length },
    outputs: [output],
    cost: partSize(tiling) * (1 + ends[0]),
  };
  const room = () => Math.min(queue.capacity(program), most);
  return inOrder(batches(parts, room), IN_FLIGHT, async (some) => {
    const partStarts = new Int32Array(some.length * tables.length);
    some.forEach((part, k) => locatePart(tiling, part, partStarts, k * tables.length));
    const readback = await queue.run(program, some.length, {
      ...inputs,
      batch,
      terms: terms.array,
      maps,
      partStarts,
    });
    const result = read(readback.outputs[0], some);
    readback.release();
    return result;
  });
}

interface Launch extends Pick<Program, "words"> {
  variant: Program["stages"][number]["variant"];
  output: BufferName;
  inputs: Partial<Record<BufferName, ArrayBufferView>>;
  bins: Bins;
  /** Parts in one submission. */
  most: number;
}

export function sumPartsOnGpu(
  queue: Queue,
  tiling: Tiling,
  weighing: PartsWeighing,
  parts: Iterable<number>,
): AsyncIterable<PartSum[]> {
  const { constants, conditions } = formOf(weighing);
  const record = tiling.sizes.reduce((sum, size) => sum + size, HEAD);
  const launch: Launch = {
    variant: {
      file: "factors/sum",
      constants,
      conditions: { ...conditions, WEIGHTED: weighing.weight !== undefined },
    },
    words: { partials: record },
    output: "partials",
    inputs: { weightings: packWeightings([weighing]) },
    bins: { origin: weighing.origin, shift: FINEST_SHIFT, count: 0 },
    most: 2 ** 13,
  };
  const reach = weighing.delicate ? 0 : 2 ** 51;
  let { low, high } = weighing;
  return submit(queue, tiling, launch, parts, (output, batch) => {
    const records = output.slice();
    const sums = batch.map((_, k): PartSum => {
      const [total, height, square, logs, , summit] = records.subarray(k * record);
      const sums = records.subarray(k * record + HEAD, (k + 1) * record);
      return {
        total,
        height: height * UNIT,
        square: square * UNIT * UNIT,
        logs,
        low,
        high,
        summit: summit * UNIT,
        sums,
      };
    });
    for (const [at, known] of [
      [4, -low],
      [5, high],
    ]) {
      const k = batch.reduce(
        (best, _, k) => (records[k * record + at] > records[best * record + at] ? k : best),
        0,
      );
      if (!passes(records[k * record + at], known, reach)) continue;
      const [exact] = sumParts(tiling, { ...weighing, weight: undefined }, [batch[k]]);
      sums[k].low = low = Math.min(low, exact.low);
      sums[k].high = high = Math.max(high, exact.high);
    }
    return sums;
  });
}

export function countPartsOnGpu(queue: Queue, tiling: Tiling, bins: Bins, parts: Iterable<number>) {
  const launch: Launch = {
    variant: { file: "factors/count", constants: {}, conditions: { EXACT: true } },
    words: {},
    output: "tallies",
    inputs: { tallies: new Uint32Array(bins.count) },
    bins,
    // No count may pass 32 bits within a submission.
    most: Math.floor((2 ** 32 - 1) / partSize(tiling)),
  };
  return submit(queue, tiling, launch, parts, ({ buffer, byteOffset, length }, batch) => ({
    parts: batch.length,
    counts: new Uint32Array(buffer, byteOffset, length).slice(),
  }));
}
