/**
 * Views of one array, each starting an entry later than the one before. Reading neighbours as
 * `view[k][at]` rather than `array[at + k]` lets a hot loop check the index once instead of each time.
 */
export function staggered(length: number, count: number): Float64Array[] {
  const array = new Float64Array(length + count);
  return Array.from({ length: count }, (_, k) => array.subarray(k, k + length));
}

/** Stores the cubic Σ c[k]·(x − centre)^k in powers of x itself, so that a lookup need not load the centre. */
export function storeCubic(
  table: Float64Array,
  at: number,
  centre: number,
  c0: number,
  c1: number,
  c2: number,
  c3: number,
): void {
  table[at] = c0 - centre * (c1 - centre * (c2 - centre * c3));
  table[at + 1] = c1 - centre * (2 * c2 - 3 * centre * c3);
  table[at + 2] = c2 - 3 * centre * c3;
  table[at + 3] = c3;
}
