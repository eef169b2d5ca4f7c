// Whether a model's energies are evenly spaced, so that its states tie and a cut-off can fall right on them.

import { isAllowed, type FactorModel } from "./factor-model.ts";

export const firstAllowed = (table: Float64Array): number => table.find(isAllowed) ?? 0;

/** The smallest whole number that makes `ratio` whole, by continued fractions, or else one above `limit`. */
function denominatorOf(ratio: number, tolerance: number, limit: number): number {
  let [previous, denominator, rest] = [0, 1, ratio % 1];
  while (
    denominator <= limit &&
    Math.abs(ratio - Math.round(ratio * denominator) / denominator) > tolerance
  ) {
    [previous, denominator] = [denominator, Math.floor(1 / rest) * denominator + previous];
    rest = (1 / rest) % 1;
  }
  return denominator;
}

/** The largest step that divides every gap, to within the rounding of the `largest` term, if it is at least `finest`. */
export function stepOf(gaps: ArrayLike<number>, finest: number, largest = 0): number | undefined {
  let [widest, steps] = [0, 1];
  for (let k = 0; k < gaps.length; k++) widest = Math.max(widest, Math.abs(gaps[k]));
  if (widest === 0) return 1;
  const tolerance = 1e-14 * Math.max(largest / widest, 1);
  for (let k = 0; k < gaps.length; k++) {
    steps *= denominatorOf((Math.abs(gaps[k]) / widest) * steps, tolerance * steps, widest / finest / steps);
    if (!(widest / steps >= finest)) return undefined;
  }
  return widest / steps;
}

/** The same for the differences within each table. */
export function spacingOf({ factors }: FactorModel, finest: number): number | undefined {
  const gaps = new Set<number>();
  let largest = 0;
  for (const { table } of factors) {
    const first = firstAllowed(table);
    for (const energy of table.filter(isAllowed)) {
      gaps.add(Math.abs(energy - first));
      largest = Math.max(largest, Math.abs(energy));
    }
  }
  return stepOf([...gaps], finest, largest);
}

/** Terms that were written as short decimals or fractions have a step of at least this share of their sum. */
export const COARSE = 2 ** -20;

/** Whether float64 has rounded the multiples of a step. */
export const isRounded = (step: number | undefined): boolean =>
  step !== undefined && Math.fround(step) !== step;
