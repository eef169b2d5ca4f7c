/**
 * The Walsh–Hadamard transform, in place, of the first `size` values. Where a state's bit 1 is the spin +1,
 * entry S becomes Σ values[state] · Π_{i∈S} x_i.
 */
export function walsh(values: Float64Array, size = values.length): Float64Array {
  let bit = 1;
  // Two spins at a time halve the loads and stores.
  for (; 2 * bit < size; bit *= 4) {
    for (let last = 3 * bit; last < size; last = (last + 1) | (3 * bit)) {
      const a = values[last - 3 * bit];
      const b = values[last - 2 * bit];
      const c = values[last - bit];
      const d = values[last];
      values[last - 3 * bit] = a + b + (c + d);
      values[last - 2 * bit] = b - a + (d - c);
      values[last - bit] = c + d - (a + b);
      values[last] = d - c - (b - a);
    }
  }
  for (let up = bit; up < size; up++) {
    const down = values[up - bit];
    values[up - bit] += values[up];
    values[up] -= down;
  }
  return values;
}
