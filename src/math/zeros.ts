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
