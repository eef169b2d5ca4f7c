// A dense matrix of couplings. There is no standard for it, so the reading that was used is always stated.

import { InputError } from "../../errors.ts";
import type { Label } from "../model-file.ts";
import { fromObjective, numbered, type Interpretation, type Reading } from "./reader.ts";

export interface Matrix {
  n: number;
  at(row: number, column: number): number;
  labels?: Label[];
  remarks: string[];
}

/** Two triangles that were computed separately can differ by rounding. */
export const agree = (a: number, b: number): boolean =>
  Math.abs(a - b) <= 1e-12 * Math.max(Math.abs(a), Math.abs(b));

export function fromMatrix(matrix: Matrix, options: Interpretation): Reading {
  const { n, labels = numbered(n, 0), remarks } = matrix;
  const {
    vartype = "spin",
    diagonal = vartype === "binary" ? "fields" : undefined,
    addTriangles,
    minimize,
  } = options;
  const terms: number[][] = [];
  let [constant, hasUpper, hasLower, mismatch] = [0, false, false, ""];
  for (let i = 0; i < n; i++) {
    const own = matrix.at(i, i);
    if (own !== 0 && !diagonal)
      throw new InputError(
        `the diagonal is ${own} in row ${i + 1}, where spins have no coupling: give --diagonal fields, --diagonal constant or --vartype binary`,
      );
    if (diagonal === "constant") constant += own;
    else terms.push([i, i, own]);
    for (let j = i + 1; j < n; j++) {
      const [upper, lower] = [matrix.at(i, j), matrix.at(j, i)];
      hasUpper ||= upper !== 0;
      hasLower ||= lower !== 0;
      if (!agree(upper, lower))
        mismatch ||= `row ${i + 1}, column ${j + 1} holds ${upper}, but its mirror image ${lower}`;
      if (upper + lower !== 0) terms.push([i, j, upper + lower]);
    }
  }
  const symmetric = hasUpper && hasLower && !addTriangles;
  if (symmetric && mismatch)
    throw new InputError(
      `the matrix is neither symmetric nor triangular (${mismatch}): give --add-triangles to add the two`,
    );
  if (symmetric) for (const term of terms) if (term[0] !== term[1]) term[2] /= 2;

  const pairs = addTriangles ? "both triangles added" : "each pair counted once";
  const sense = minimize ? "lower sums are likelier" : "higher sums are likelier (--minimize reverses that)";
  const variables = vartype === "spin" ? "spins" : "bits";
  remarks.push(
    `the matrix is read as couplings of ${n} ${variables}, with ${pairs}${diagonal ? ` and the diagonal as ${diagonal}` : ""}; ${sense}`,
  );
  const reading = fromObjective({ labels, vartype, terms, constant, maximized: true }, options, remarks);
  return { ...reading, maximized: options.maximize ?? false };
}
