import { CholeskyDecomposition, Matrix } from "ml-matrix";
import type { Vector } from "./vectors.ts";

/** A positive definite matrix, ready to divide by. */
export interface Factored {
  solve: (vector: Vector) => number[];
  inverse(): number[][];
  lower(): number[][];
  /** The least share of its diagonal entry that a pivot kept. It is near zero if the matrix is nearly singular. */
  soundness: number;
}

/** Nothing, unless the symmetric matrix is positive definite once `ridge` is added to its diagonal. */
export function factor(rows: number[][], ridge = 0): Factored | undefined {
  const matrix = new Matrix(rows);
  if (!rows.every((row) => row.every(Number.isFinite))) return undefined;
  rows.forEach((row, k) => matrix.set(k, k, row[k] + ridge));
  const cholesky = new CholeskyDecomposition(matrix);
  if (!cholesky.isPositiveDefinite()) return undefined;
  const lower = cholesky.lowerTriangularMatrix;
  return {
    solve: (vector) => cholesky.solve(Matrix.columnVector(Array.from(vector))).to1DArray(),
    inverse: () => cholesky.solve(Matrix.eye(rows.length)).to2DArray(),
    lower: () => lower.to2DArray(),
    soundness: Math.min(...rows.map((_, k) => lower.get(k, k) ** 2 / matrix.get(k, k))),
  };
}
