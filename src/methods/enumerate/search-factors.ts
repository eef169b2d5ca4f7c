import { countStates, indexIn, isAllowed, strideIn, type FactorModel } from "../../models/factor-model.ts";

/** Far below any sum of allowed heights, which stay under 2^52. */
const PENALTY = -(2 ** 54);

/** The search may take this share of an enumeration's operations. */
const SHARE = 1 / 4000;

/**
 * The highest and the lowest state that a tabu search finds, or none for a model that is quicker to
 * enumerate twice. Nothing here proves that they are extreme, or even allowed.
 */
export function searchFactors(model: FactorModel): Int32Array[] {
  const { cardinalities, factors } = model;
  const n = cardinalities.length;
  const sweepCost = factors.reduce((sum, { scope }) => sum + 4 * scope.length ** 2, n * n);
  const steps = Math.min((SHARE * countStates(model) * n) / sweepCost, 200 * n);
  return steps >= 2 * n && n > 0 ? [search(model, 1, steps), search(model, -1, steps)] : [];
}

function search({ cardinalities, factors }: FactorModel, direction: number, steps: number): Int32Array {
  const n = cardinalities.length;
  const state = new Int32Array(n);
  const best = new Int32Array(n);
  const frozenUntil = new Int32Array(n);
  // The sum of each variable's tables, at each of its states.
  const local = cardinalities.map((states) => new Float64Array(states));
  const terms = factors.map(({ scope, table }) => ({
    scope,
    strides: scope.map((i) => strideIn(cardinalities, scope, i)),
    gains: table.map((height) => (isAllowed(height) ? direction * height : PENALTY)),
  }));
  const termsOf = cardinalities.map((_, i) => terms.filter(({ scope }) => scope.includes(i)));
  let noise = 1;
  const random = (below: number) => ((noise = (Math.imul(noise, 1664525) + 1013904223) | 0) >>> 16) % below;

  function spread(some: typeof terms, sign: number): void {
    for (const { scope, strides, gains } of some) {
      const at = indexIn(cardinalities, scope, state);
      for (let k = 0; k < scope.length; k++) {
        const sums = local[scope[k]];
        const first = at - state[scope[k]] * strides[k];
        for (let value = 0; value < sums.length; value++)
          sums[value] += sign * gains[first + value * strides[k]];
      }
    }
  }

  function move(variable: number, value: number): number {
    const gain = local[variable][value] - local[variable][state[variable]];
    spread(termsOf[variable], -1);
    state[variable] = value;
    spread(termsOf[variable], 1);
    return gain;
  }

  spread(terms, 1);
  let [height, record] = [0, -Infinity];
  for (let step = 0; step < steps; step++) {
    if (step % (10 * n) === 0) cardinalities.forEach((states, i) => (height += move(i, random(states))));
    let [variable, value, most] = [-1, 0, -Infinity];
    local.forEach((sums, i) => {
      for (let other = 0; other < sums.length; other++) {
        const gain = sums[other] - sums[state[i]];
        if (other !== state[i] && gain > most && (frozenUntil[i] <= step || height + gain > record))
          [variable, value, most] = [i, other, gain];
      }
    });
    if (variable < 0) continue;
    height += move(variable, value);
    frozenUntil[variable] = step + 2 + (n >> 3) + random(1 + Math.min(n >> 2, 10));
    if (height <= record) continue;
    record = height;
    best.set(state);
  }
  return best;
}
