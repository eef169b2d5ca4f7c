// Cholesky's factorisation. A fit takes hundreds, and ml-matrix's is several times slower than this one.

import { square, tabled, type Vector } from "./vectors.ts";

/** A positive definite matrix, ready to divide by. */
export interface Factored {
  solve: (vector: Vector) => number[];
  inverse(): number[][];
  lower(): number[][];
  /** The least share of its diagonal entry that a pivot kept. It is near zero if the matrix is nearly singular. */
  soundness: number;
}

/** The factor's rows lie end to end. */
const rowAt = (row: number) => (row * (row + 1)) >> 1;

/** Σ a[k]·b[k] over `count` entries of the factor and of a vector. */
function product(lower: Float64Array, a: number, vector: Float64Array, b: number, count: number): number {
  let sum = 0;
  for (let k = 0; k < count; k++) sum += lower[(a + k) | 0] * vector[(b + k) | 0];
  return sum;
}

/** Finishes a column in four rows at once, which share their loads of that column's own row. */
function reduceFour(lower: Float64Array, row: number, column: number): void {
  const own = rowAt(column);
  const a = rowAt(row);
  const b = rowAt(row + 1);
  const c = rowAt(row + 2);
  const d = rowAt(row + 3);
  let [s0, s1, s2, s3] = [0, 0, 0, 0];
  for (let k = 0; k < column; k++) {
    const entry = lower[(own + k) | 0];
    s0 += entry * lower[(a + k) | 0];
    s1 += entry * lower[(b + k) | 0];
    s2 += entry * lower[(c + k) | 0];
    s3 += entry * lower[(d + k) | 0];
  }
  const pivot = lower[own + column];
  lower[a + column] = (lower[a + column] - s0) / pivot;
  lower[b + column] = (lower[b + column] - s1) / pivot;
  lower[c + column] = (lower[c + column] - s2) / pivot;
  lower[d + column] = (lower[d + column] - s3) / pivot;
}

/** Nothing, unless the symmetric matrix is positive definite once `ridge` is added to its diagonal. */
export function factor(rows: number[][], ridge = 0): Factored | undefined {
  const size = rows.length;
  // Three rows of zeros fill out the last four.
  const lower = new Float64Array(rowAt(size + 3));
  for (let row = 0; row < size; row++)
    for (let column = 0, entries = rows[row]; column < row; column++)
      lower[rowAt(row) + column] = entries[column];
  let soundness = Infinity;
  for (let column = 0; column < size; column++) {
    const [first, diagonal] = [rowAt(column), rows[column][column] + ridge];
    const pivot = diagonal - product(lower, first, lower, first, column);
    if (!(pivot > 0 && pivot < Infinity)) return undefined;
    lower[first + column] = Math.sqrt(pivot);
    soundness = Math.min(soundness, pivot / diagonal);
    for (let row = column + 1; row < size; row += 4) reduceFour(lower, row, column);
  }
  function solve(vector: Vector): number[] {
    const [left, solution] = [new Float64Array(vector), Array<number>(size)];
    for (let row = 0; row < size; row++)
      left[row] = (left[row] - product(lower, rowAt(row), left, 0, row)) / lower[rowAt(row) + row];
    for (let row = size - 1; row >= 0; row--) {
      const first = rowAt(row);
      const value = (solution[row] = left[row] / lower[first + row]);
      for (let column = 0; column < row; column++) left[column] -= value * lower[first + column];
    }
    return solution;
  }
  return {
    solve,
    inverse: () => tabled(size, (a) => solve(tabled(size, (b) => Number(a === b)))),
    lower: () => square(size, (a, b) => (b <= a ? lower[rowAt(a) + b] : 0)),
    soundness,
  };
}
