/**
 * The Walsh–Hadamard transform, in place, of the first `size` values. Where a state's bit 1 is the spin +1,
 * entry S becomes Σ values[state] · Π_{i∈S} x_i.
 */
export function walsh(values: Float64Array, size = values.length): Float64Array {
  for (let bit = 1; bit < size; bit *= 2) {
    for (let up = bit; up < size; up = (up + 1) | bit) {
      const down = values[up - bit];
      values[up - bit] += values[up];
      values[up] -= down;
    }
  }
  return values;
}
