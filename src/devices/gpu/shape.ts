import { pairIndex } from "../../models/spin-model.ts";

/** Threads in a workgroup. Every WebGPU device allows this many. */
export const THREADS = 128;
const THREAD_BITS = Math.log2(THREADS);

/** A state must fit in one 32-bit word. */
export const MAX_KERNEL_SPINS = 32;

/** How the enumeration kernels deal out a model's states: shaders/enumerate/shape.wgsl names the parts. */
export interface Shape {
  constants: Record<string, number>;
  /** Workgroups to a model: a fraction where models share one. */
  workgroups: number;
  parts: number;
  /** The spins that vary within a part. */
  partSpins: number;
  /** Floats in a part's record, and before its pairs. */
  record: number;
  pairsAt: number;
}

/** What a record holds beside the means. */
export interface Extras {
  paired?: boolean;
  magnetic?: boolean;
  thermal?: boolean;
}

export function shapeOf(n: number, exact: boolean, extras: Extras = {}): Shape {
  // The tiles of a workgroup's models share 8 KB, which is half of what every device offers.
  const capacityBits = exact ? 10 : 11;
  const tileBits = Math.min(n, capacityBits, (n + capacityBits - THREAD_BITS) >> 1);
  // Thirty-two columns and their sums take 64 registers.
  const columnBits = Math.min(tileBits, exact ? 4 : 5);
  // Most tiles of an exact pass are skipped, so a thread's set-up must serve more of them.
  return deal(n, { tileBits, columnBits, fieldBits: tileBits, maxStepBits: exact ? 6 : 5 }, extras);
}

/** Its three tables take 12 KB. */
export const PRODUCT_TILE_BITS = 10;

/** Enough for four tiles in every thread of a workgroup. */
export const MIN_PRODUCT_SPINS = PRODUCT_TILE_BITS + 2 + THREAD_BITS;

/** Sixteen columns and their sums, for four tiles, take 128 registers. */
export const productShapeOf = (n: number, extras: Extras): Shape =>
  deal(
    n,
    { tileBits: PRODUCT_TILE_BITS, columnBits: 4, fieldBits: PRODUCT_TILE_BITS + 2, maxStepBits: 6 },
    extras,
  );

function deal(
  n: number,
  {
    tileBits,
    columnBits,
    fieldBits,
    maxStepBits,
  }: Record<`${"tile" | "column" | "field" | "maxStep"}Bits`, number>,
  { paired, magnetic, thermal }: Extras,
): Shape {
  const laneBits = Math.min(n - tileBits, THREAD_BITS);
  const stepBits = Math.min(n - tileBits - laneBits, maxStepBits);
  const partSpins = tileBits + laneBits + stepBits;
  const parts = 2 ** (n - partSpins);
  const pairsAt = 4 + 4 * Math.ceil(n / 4);
  const pairQuads = paired ? Math.ceil(pairIndex(partSpins, 0) / 4) : 0;
  const record = pairsAt + 4 * pairQuads + (magnetic ? 4 : 0) + (thermal ? 4 : 0);
  return {
    constants: {
      N: n,
      THREADS,
      COLUMN_BITS: columnBits,
      ROW_BITS: tileBits - columnBits,
      FIELD_BITS: fieldBits,
      STEP_BITS: stepBits,
      LANE_BITS: laneBits,
      PART_BITS: n - partSpins,
      PAIR_QUADS: pairQuads,
      RECORD: record / 4,
    },
    workgroups: (parts * 2 ** laneBits) / THREADS,
    parts,
    partSpins,
    record,
    pairsAt,
  };
}
