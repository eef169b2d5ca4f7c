import { checkModel } from "../formats/check-model.ts";
import type { AnyModelFile, Label } from "../formats/model-file.ts";
import { decode, isAllowed, type Factor } from "../models/factor-model.ts";

export interface Couplings {
  /** Of the variables that are covered. */
  labels: Label[];
  /** `[i, j, J]` with i < j. */
  couplings: number[][];
}

/** How much higher a table's allowed entries are, on average, where two of its variables agree. */
function contrastOf(
  { scope, table }: Factor,
  cardinalities: readonly number[],
  a: number,
  b: number,
): number {
  const [sizes, places, state] = [
    scope.map((i) => cardinalities[i]),
    scope.map((_, k) => k),
    new Int32Array(scope.length),
  ];
  const [sums, counts] = [
    [0, 0],
    [0, 0],
  ];
  table.forEach((energy, at) => {
    if (!isAllowed(energy)) return;
    decode(sizes, places, at, state);
    sums[Number(state[a] === state[b])] += energy;
    counts[Number(state[a] === state[b])]++;
  });
  return sums[1] / counts[1] - sums[0] / counts[0] || 0;
}

/** Larger tables would take too long, and say little about any one pair. */
const MAX_ENTRIES = 2 ** 16;

/**
 * The pairwise couplings among a model's first variables, whatever form it has. A table counts for how much it favours
 * agreement, which for spins and for Potts's tables is their J.
 */
export function couplingsOf(file: AnyModelFile, variables = 64): Couplings {
  const { model, labels, vartype } = checkModel(file);
  const { cardinalities } = model;
  // The model holds bits as spins.
  const unit = vartype === "binary" ? 4 : 1;
  const found = new Map<number, number[]>();
  function add(a: number, b: number, J: number): void {
    const [i, j] = [Math.min(a, b), Math.max(a, b)];
    if (j < variables)
      (found.get(i * variables + j) ?? found.set(i * variables + j, [i, j, 0]).get(i * variables + j)!)[2] +=
        J;
  }
  for (const [i, j, J] of model.couplings) add(i, j, unit * J);
  for (const factor of model.factors.filter(({ table }) => table.length <= MAX_ENTRIES)) {
    factor.scope.forEach((i, a) => {
      for (const [b, j] of factor.scope.slice(0, a).entries())
        if (Math.max(i, j) < variables)
          add(i, j, contrastOf(factor, cardinalities, a, b) * (vartype ? unit / 2 : 1));
    });
  }
  return { labels: labels.slice(0, variables), couplings: [...found.values()] };
}
