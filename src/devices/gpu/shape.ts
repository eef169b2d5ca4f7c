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
  /** Floats in a part's record. */
  record: number;
}

export function shapeOf(n: number, exact: boolean): Shape {
  // The tiles of a workgroup's models share 8 KB, which is half of what every device offers.
  const capacityBits = exact ? 10 : 11;
  const tileBits = Math.min(n, capacityBits, (n + capacityBits - THREAD_BITS) >> 1);
  // Thirty-two columns and their sums take 64 registers.
  const columnBits = Math.min(tileBits, exact ? 4 : 5);
  const laneBits = Math.min(n - tileBits, THREAD_BITS);
  const stepBits = Math.min(n - tileBits - laneBits, 4);
  const partSpins = tileBits + laneBits + stepBits;
  const parts = 2 ** (n - partSpins);
  return {
    constants: {
      N: n,
      THREADS,
      COLUMN_BITS: columnBits,
      ROW_BITS: tileBits - columnBits,
      STEP_BITS: stepBits,
      LANE_BITS: laneBits,
      PART_BITS: n - partSpins,
    },
    workgroups: (parts * 2 ** laneBits) / THREADS,
    parts,
    partSpins,
    record: 4 + 4 * Math.ceil(n / 4),
  };
}
