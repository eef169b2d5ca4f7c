// Every result by its definition, from a list of all the states.

import { InputError } from "alphafield";
import { expect } from "vitest";
import { expectClose } from "./backends.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const extreme = (pick, values) => values.reduce((a, b) => pick(a, b));

/** The allowed states, each with its indices, its values and its E. */
export function statesOf({
  fields = [],
  couplings = [],
  factors = [],
  constant = 0,
  vartype,
  cardinalities,
}) {
  const sizes = cardinalities ?? fields.map(() => 2);
  const spins = vartype ? vartype === "spin" : !cardinalities;
  let all = [[]];
  for (const size of sizes)
    all = all.flatMap((state) => Array.from({ length: size }, (_, k) => [...state, k]));
  const entryOf = (scope, state) => scope.reduce((at, i) => at * sizes[i] + state[i], 0);
  const states = all.map((state) => {
    const x = spins ? state.map((k) => 2 * k - 1) : state;
    const terms = [
      ...fields.map((h, i) => h * x[i]),
      ...couplings.map(([i, j, J]) => J * x[i] * x[j]),
      ...factors.map(({ scope, table }) => table[entryOf(scope, state)] ?? -Infinity),
    ];
    return { state, x, E: constant + sum(terms) };
  });
  return { sizes, entryOf, states: states.filter(({ E }) => E > -Infinity) };
}

/** Undefined if the model has no distribution. Evidence is by position and state. */
export function naive(model) {
  const { alpha = 1, beta = 1, floor, evidence = [], factors = [], couplings = [] } = model;
  const r = (1 - alpha) / 2;
  const { sizes, entryOf, states: allowed } = statesOf(model);
  const states = allowed.filter(({ state }) => evidence.every(([i, k]) => state[i] === k));
  if (states.length === 0) return undefined;
  const scaled = allowed.map(({ E }) => beta * E);
  const offset =
    floor === undefined
      ? (model.offset ?? 0)
      : (r && (floor - 1) / r) - extreme(r < 0 ? Math.max : Math.min, scaled);
  const top = extreme(
    Math.max,
    states.map(({ E }) => beta * E),
  );
  const bracket = 1 + r * (top + offset);
  if (bracket <= 0) return undefined;
  const logPower = (x) => (r === 0 ? x : Math.log1p(Math.max(r * x, -1)) / r);
  const relative = states.map(({ E }) => logPower((beta * E - top) / bracket));
  const logTotal = Math.log(sum(relative.map(Math.exp)));
  const logZ = logPower(top + offset) + logTotal;
  const logs = relative.map((log) => log - logTotal);
  const p = logs.map(Math.exp);
  const powers = logs.map((log) => (log > -Infinity ? Math.exp((1 - r) * log) : 0));
  const powerSum = sum(powers);
  const mean = (of) => sum(states.map((state, k) => p[k] * of(state)));
  function tableOver(scope, chances = p) {
    const table = Array(scope.reduce((size, i) => size * sizes[i], 1)).fill(0);
    states.forEach(({ state }, k) => (table[entryOf(scope, state)] += chances[k]));
    return table;
  }
  const energies = states.map(({ E }) => -E);
  const meanH = mean(({ E }) => -E);
  const entropy = -sum(p.map((each) => each && each * Math.log(each)));
  const escort = powers.map((each) => each / powerSum);
  return {
    offset,
    logZ,
    marginals: sizes.map((_, i) => tableOver([i])),
    escortMarginals: sizes.map((_, i) => tableOver([i], escort)),
    factorMarginals: [...factors.map(({ scope }) => scope), ...couplings.map(([i, j]) => [i, j])].map(
      (scope) => tableOver(scope),
    ),
    mean,
    correlation: (i, j) => mean(({ x }) => x[i] * x[j]),
    energy: {
      min: extreme(Math.min, energies),
      max: extreme(Math.max, energies),
      mean: meanH,
      variance: mean(({ E }) => (E + meanH) ** 2),
    },
    entropy,
    tsallisEntropy:
      r === 0
        ? entropy
        : sum(logs.map((log, k) => (log > -Infinity ? (p[k] * Math.expm1(-r * log)) / r : 0))),
    levels: states
      .map(({ x, E }, k) => ({ values: x, energy: -E, probability: p[k] }))
      .toSorted((a, b) => a.energy - b.energy),
  };
}

/** Holds whatever a solution reports to the naive sum. Probabilities are compared absolutely, and the rest relative to their size. */
export function expectNaive(solution, expected, tolerance) {
  const relative = (found, wanted, scale = Math.abs(wanted)) =>
    expectClose(found, wanted, tolerance * Math.max(1, scale));
  const { energy, levels } = expected;
  const scale = Math.max(Math.abs(energy.min), Math.abs(energy.max));
  for (const key of ["offset", "logZ", "entropy", "tsallisEntropy"])
    if (key in solution) relative(solution[key], expected[key]);
  for (const key of ["min", "max", "mean"]) relative(solution.energy[key], energy[key], scale);
  if ("variance" in solution.energy)
    relative(solution.energy.variance, energy.variance, (energy.max - energy.min) ** 2 / 4);
  for (const key of ["marginals", "escortMarginals", "factorMarginals"])
    if (key in solution) expectClose(solution[key].flat(), expected[key].flat(), tolerance);
  for (const [i, j, value] of solution.correlations ?? [])
    relative(
      value,
      expected.correlation(i, j),
      (solution.marginals[i].length * solution.marginals[j].length) / 4,
    );

  if (solution.states) {
    const byValues = new Map(levels.map((level) => [level.values.join(), level]));
    expect(new Set(solution.states.map(({ values }) => values.join())).size).toBe(solution.states.length);
    solution.states.forEach(({ values, energy, probability }, k) => {
      const own = byValues.get(values.join());
      expectClose([energy, energy], [own.energy, levels[k].energy], 1e-12 * Math.max(1, scale));
      expectClose(probability, own.probability, 10 * tolerance);
    });
    expect(solution.degeneracy).toBe(levels.filter((level) => level.energy - energy.min < 1e-11).length);
  }
  if (solution.density) {
    const holds = (entry, H) =>
      "energy" in entry ? Math.abs(H - entry.energy) < 1e-9 : H >= entry.from && H < entry.to;
    const counts = solution.density.map(
      (entry) => levels.filter((level) => holds(entry, level.energy)).length,
    );
    expect(solution.density.map(({ count }) => count)).toEqual(counts);
    expect(sum(counts)).toBe(levels.length);
  }
}

/** A model is refused exactly when it has no distribution. `outcome` is a solution or an error. */
export function expectVerdict(outcome, model, tolerance) {
  const expected = naive(model);
  expect(outcome instanceof InputError, outcome.stack).toBe(!expected);
  if (expected) expectNaive(outcome, expected, tolerance);
}
