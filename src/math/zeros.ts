const SLAB = 2 ** 13;

let slab = new ArrayBuffer(0);
let used = SLAB;

/** A new vector. Small ones share a buffer, since allocating each its own would take a third of a small sample's time. */
export function zeros(length: number): Float64Array {
  if (length > SLAB / 8) return new Float64Array(length);
  if (used + length >= SLAB) {
    slab = new ArrayBuffer(8 * SLAB);
    used = 0;
  }
  used += length;
  return new Float64Array(slab, 8 * (used - length), length);
}

/** Memory that threads need not be sent a copy of. A page has that only if it is isolated from other origins. */
export const Memory = globalThis.SharedArrayBuffer ?? ArrayBuffer;

/** For a model's terms, which never change once threads have been sent them. Large ones are then not copied. */
export const termZeros = (length: number): Float64Array =>
  length < 2 ** 16 ? zeros(length) : new Float64Array(new Memory(8 * length));

export const termIndices = (length: number): Int32Array => new Int32Array(new Memory(4 * length));
