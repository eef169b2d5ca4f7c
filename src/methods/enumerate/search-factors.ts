import { flatten, type FactorGraph } from "../../models/factor-graph.ts";
import { isAllowed, type FactorModel } from "../../models/factor-model.ts";

/** Far below any sum of allowed heights, which stay under 2^52. */
const PENALTY = -(2 ** 54);

/** A walk seldom improves after this many steps for each variable, and a search after this many walks. */
const WALK = 6;
const MAX_WALKS = 12;

/**
 * The highest and the lowest state that a tabu search finds in about `effort` operations, or none if that is too few to
 * be of use. Nothing here proves that they are extreme, or even allowed.
 */
export function searchFactors(model: FactorModel, effort: number): Int32Array[] {
  const { cardinalities, factors } = model;
  const n = cardinalities.length;
  const sweepCost = factors.reduce((sum, { scope }) => sum + 4 * scope.length ** 2, 4 * n * n);
  const steps = n * Math.min(effort / sweepCost, WALK * MAX_WALKS);
  if (!(steps >= 2 * n) || n === 0) return [];
  const flat = flatten(model);
  return [1, -1].map((direction) => search(model, flat, direction, steps));
}

function search(
  { cardinalities }: FactorModel,
  flat: FactorGraph,
  direction: number,
  steps: number,
): Int32Array {
  const { variables, strides, owners, slotStarts, incidence, incidenceStarts } = flat;
  const n = cardinalities.length;
  const gains = flat.tables.map((height) => (isAllowed(height) ? direction * height : PENALTY));
  const [state, best, frozenUntil] = [0, 1, 2].map(() => new Int32Array(n));
  // Each table's current entry, and the sum of each variable's tables at each of its states.
  const entries = flat.tableStarts.slice();
  const width = Math.max(...cardinalities);
  const local = new Float64Array(n * width);
  variables.forEach((i, slot) => {
    for (let value = 0; value < cardinalities[i]; value++)
      local[i * width + value] += gains[entries[owners[slot]] + value * strides[slot]];
  });
  let noise = 1;
  const random = (below: number) => ((noise = (Math.imul(noise, 1664525) + 1013904223) | 0) >>> 16) % below;

  function move(variable: number, value: number): number {
    const shift = value - state[variable];
    if (shift === 0) return 0;
    for (let place = incidenceStarts[variable]; place < incidenceStarts[variable + 1]; place++) {
      const own = incidence[place];
      const table = owners[own];
      const [entry, jump] = [entries[table], shift * strides[own]];
      for (let slot = slotStarts[table]; slot < slotStarts[table + 1]; slot++) {
        if (slot === own) continue;
        const i = variables[slot];
        let at = entry - state[i] * strides[slot];
        for (let k = 0; k < cardinalities[i]; k++, at += strides[slot])
          local[i * width + k] += gains[at + jump] - gains[at];
      }
      entries[table] += jump;
    }
    state[variable] = value;
    return local[variable * width + value] - local[variable * width + value - shift];
  }

  let [height, record] = [0, -Infinity];
  for (let step = 0; step < steps; step++) {
    if (step % (WALK * n) === 0) for (let i = 0; i < n; i++) height += move(i, random(cardinalities[i]));
    let variable = -1;
    let value = 0;
    let most = -Infinity;
    for (let i = 0; i < n; i++) {
      for (let other = 0; other < cardinalities[i]; other++) {
        const gain = local[i * width + other] - local[i * width + state[i]];
        if (gain <= most || other === state[i] || (frozenUntil[i] > step && height + gain <= record))
          continue;
        variable = i;
        value = other;
        most = gain;
      }
    }
    if (variable < 0) continue;
    height += move(variable, value);
    frozenUntil[variable] = step + 2 + (n >> 3) + random(1 + Math.min(n >> 2, 10));
    if (height <= record) continue;
    record = height;
    best.set(state);
  }
  return best;
}
