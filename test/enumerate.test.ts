import { InputError, solve, solveBatch } from "alphafield";
import fc from "fast-check";
import { expect, it } from "vitest";
import { expectClose, expectSolution, onBothBackends } from "./support/backends.ts";
import { binomialSolution, glass, multiples, solvedChain, uniformModel } from "./support/models.ts";
import { oracle, spectrum } from "./support/oracle.ts";
import { referenceModels } from "./support/references.ts";

/** The model with the offset that puts the bracket's zero `gap` past its state of rank `rank`. */
function withZeroAt(model, alpha, rank, gap) {
  return { ...model, alpha, offset: -2 / (1 - alpha) - spectrum(model)[rank] + gap };
}

const coldTwins = glass(14, 3, { scale: 100, field: 0.05 });

const HARD = {
  "cold, with two rival states": coldTwins,
  "cold, with a floor": { ...coldTwins, floor: 1 },
  "cold, at alpha 0.999999": { ...coldTwins, alpha: 0.999999 },
  "cold through beta": { ...glass(13, 4, { field: 0.001 }), beta: -321.7, alpha: 0.9999 },
  "alpha 0.999999": { ...glass(14, 5), alpha: 0.999999 },
  "alpha 1 - 1e-9, with a floor of 5": { ...glass(12, 6), alpha: 1 - 1e-9, floor: 5 },
  "alpha 1 + 1e-9": { ...glass(12, 6), alpha: 1 + 1e-9 },
  "alpha 0.95, with a cut-off": { ...glass(13, 7, { scale: 2 }), alpha: 0.95, offset: -30 },
  "alpha 3, with a bracket near zero": withZeroAt(glass(14, 8, { field: 1e-4 }), 3, 0, -1e-3),
  "alpha 1.5, with a floor of 1e-12": { ...glass(14, 9, { field: 0 }), alpha: 1.5, floor: 1e-12 },
  "a cut-off that leaves three states": withZeroAt(glass(16, 10, { field: 0.01 }), 0.3, 2, 1e-3),
  "a steep cut-off that leaves five states": withZeroAt(glass(16, 11), -3, 4, 1e-4),
  "a steep cut-off with many states exactly on it": { ...uniformModel(12, 0.25, 0.5), alpha: -3, offset: -2 },
  "alpha -99, with a floor of 1e-20": { ...glass(12, 12), alpha: -99, floor: 1e-20 },
  "a huge offset": { ...glass(12, 13), alpha: 0.3, offset: 1e9 },
  "a huge constant": { ...glass(12, 13), alpha: 0.6, floor: 1, constant: 1e12 },
  "tiny terms": { ...glass(12, 14, { scale: 1e-60, field: 1e-60 }), beta: 1e60, alpha: 0.3, floor: 1 },
  "beta 0": { ...glass(12, 15), beta: 0, alpha: 0.3, offset: 2 },
  "ties that rounding splits": { ...uniformModel(14, -0.1, 0.1), alpha: 0.3, floor: 1 },
  "no terms": { fields: [0, 0, 0], alpha: 1.5, floor: 2 },
  "no spins": { fields: [], constant: 0.7, alpha: 0.3 },
};

onBothBackends("enumeration", (backend, tolerance) => {
  it.each(referenceModels)("matches the reference for $name", async ({ model, expected }) => {
    const solution = await solve(model, { backend });
    expect(solution).toMatchObject({ method: "enumerate", exact: true, backend, warnings: [] });
    expectSolution(solution, expected, tolerance);
    if (backend === "cpu") expectClose(solution.logZ, expected.logZ, tolerance);
    expectClose(
      solution.marginals.flat(),
      expected.means.flatMap((mean) => [(1 - mean) / 2, (1 + mean) / 2]),
      tolerance,
    );
  });

  it.each(Object.entries(HARD))("stays accurate on a hard model: %s", async (_, model) => {
    const solution = await solve(model, { backend });
    expect(solution.backend).toBe(backend);
    const expected = oracle(model);
    expectSolution(solution, expected, tolerance);
  });

  it("agrees with exact arithmetic on random models and laws", async () => {
    const level = fc.oneof(
      fc.record({ floor: fc.constantFrom(1, 1e-6, 7) }),
      fc.record({ offset: fc.constantFrom(0, -5.3, 40.1, -300.7) }),
    );
    const alpha = fc.constantFrom(-5, -1, 0, 0.3, 0.91, 0.92, 0.9999, 1, 1.08, 1.09, 3);
    const terms = fc.record({
      scale: fc.constantFrom(0.03, 0.7, 30),
      mu: fc.constantFrom(0, 1),
      field: fc.constantFrom(0, 1),
    });
    const property = fc.asyncProperty(
      fc.constantFrom(1, 4, 9, 13),
      fc.nat(1e6),
      terms,
      alpha,
      level,
      fc.constantFrom(1, -0.37),
      async (n, seed, terms, alpha, level, beta) => {
        fc.pre(alpha !== 1 || (level.floor ?? 1) === 1);
        const model = { ...glass(n, seed, terms), alpha, beta, ...level };
        const expected = oracle(model);
        const outcome = await solve(model, { backend }).catch((error) => error);
        expect(outcome instanceof InputError).toBe(!expected);
        if (expected) expectSolution(outcome, expected, tolerance);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("solves a batch of mixed sizes and laws in order", async () => {
    const solutions = await solveBatch(
      referenceModels.map(({ model }) => model),
      { backend },
    );
    referenceModels.forEach(({ expected }, k) => expectSolution(solutions[k], expected, tolerance));
  });

  it("solves hundreds of models of one kind, some of which mislead the search", async () => {
    const models = Array.from({ length: 333 }, (_, seed) => ({ ...glass(9, seed), alpha: 0.3, floor: 1 }));
    const solutions = await solveBatch(models, { backend });
    models.forEach((model, k) => expectSolution(solutions[k], oracle(model), tolerance));
  });

  it("adds up a model of several blocks, and repeats exactly", async () => {
    const { model, means, logZ } = solvedChain(26, 1);
    const [first, second] = [await solve(model, { backend }), await solve(model, { backend })];
    expectClose(first.means, means, tolerance);
    expectClose(first.logZ, logZ, tolerance * logZ);
    expect({ ...second, seconds: 0 }).toEqual({ ...first, seconds: 0 });
  });

  it.each([
    { coupling: 0.03, alpha: 0.3, offset: 0 },
    { coupling: -0.1, alpha: 1.2, offset: -3 },
  ])("matches the binomial sum for 25 spins at alpha $alpha", async ({ coupling, ...law }) => {
    const solution = await solve({ ...uniformModel(25, coupling, 0.07), ...law }, { backend });
    expectSolution(solution, binomialSolution(25, coupling, 0.07, law), tolerance);
  });

  it("reproduces the published values for the explosive transition", async () => {
    // Aguilera et al., Nature Communications 16:6511 (2025), at N = 24.
    const model = uniformModel(24, 1 / 24);
    expectClose(
      (await solve(model, { backend, beta: 0.6, alpha: 29 / 24 })).logZ,
      16.8780775998,
      17 * tolerance,
    );
    expectClose(
      (await solve(model, { backend, beta: 0.9, alpha: 41 / 36 })).logZ,
      19.2898815694,
      19 * tolerance,
    );
  });

  it.each([0.3, 0.1, 0, -0.5, -4])("gives no weight to states right on the cut-off at q = %s", async (q) => {
    for (const [seed, step] of [1, 0.1, 0.1, 1 / 3, 0.7].entries()) {
      // In whole numbers, measured from the cut-off, each bracket is a multiple of the true one.
      const whole = multiples(glass(9, seed), 1);
      const cut = spectrum(whole)[150];
      const spinsOf = (state) => whole.fields.map((_, i) => 2 * ((state >> i) & 1) - 1);
      const states = Array.from({ length: 512 }, (_, state) => spinsOf(state));
      const heightOf = (x) =>
        whole.couplings.reduce((sum, [i, j, J]) => sum + J * x[i] * x[j], -cut) +
        whole.fields.reduce((sum, h, i) => sum + h * x[i], 0);
      const alive = states.filter((x) => heightOf(x) > 0);
      const total = (power, of) => alive.reduce((sum, x) => sum + heightOf(x) ** power * of(x), 0);
      const meansUnder = (power) =>
        whole.fields.map((_, i) => total(power, (x) => x[i]) / total(power, () => 1));

      const model = { ...multiples(glass(9, seed), step), q, offset: -1 / (1 - q) - step * cut };
      const found = await solve(model, { backend, with: "escort" });
      expectClose(found.means, meansUnder(1 / (1 - q)), tolerance);
      expectClose(found.escortMeans, meansUnder(q / (1 - q)), tolerance);
    }
  });

  it("keeps the order and the progress of a long batch of tiny models", async () => {
    const models = Array.from({ length: 600 }, (_, k) => ({
      ...glass(2 + (k % 3), k),
      alpha: 0.5,
      floor: 1,
    }));
    const fractions = [];
    const solutions = await solveBatch(models, { backend, onProgress: (done) => fractions.push(done) });
    models.forEach((model, k) => expectSolution(solutions[k], oracle(model), tolerance));
    expect(fractions[0]).toBeLessThan(0.5);
    expect(fractions.at(-1)).toBe(1);
    await expect(solveBatch([...models, { fields: [1, 2], alpha: 3 }], { backend })).rejects.toThrow(
      /^model 600/,
    );
  });

  it("refuses a model that has no distribution", async () => {
    const fields = [1, 2];
    await expect(solve({ fields, alpha: 3 }, { backend })).rejects.toThrow(
      /bracket -2.*lower the offset below -2, or set a floor/,
    );
    await expect(solve({ fields, alpha: 3, offset: -2 }, { backend })).rejects.toThrow(/bracket 0/);
    await expect(solve({ fields, alpha: 0, offset: -5 }, { backend })).rejects.toThrow(
      /every weight is zero.*raise the offset above -5/,
    );
  });
});
