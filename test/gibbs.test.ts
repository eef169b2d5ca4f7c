import { solve, solveBatch } from "alphafield";
import { describe, expect, inject, it } from "vitest";
import { errOf, expectClose, onBothBackends, onGpu } from "./support/backends.ts";
import {
  binomialSolution,
  glass,
  lattice,
  multiples,
  tables,
  triangulated,
  uniformModel,
} from "./support/models.ts";
import { naive } from "./support/naive.ts";
import { oracle, spectrum } from "./support/oracle.ts";

const method = "gibbs";
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed + 1);

/** A batch shares its random numbers, which would make all its models lucky or unlucky together. */
const solveEach = (models, options) =>
  Promise.all(models.map((model, seed) => solve(model, { ...options, method, seed })));

/** The share of the true values that lie within their error bars. */
function coverage(solutions, truths) {
  const hits = solutions.flatMap(({ means, marginals, error }, k) =>
    (means ?? marginals.flat()).map((value, at) => Math.abs(value - truths[k][at]) <= error.flat()[at]),
  );
  return hits.filter(Boolean).length / hits.length;
}

const meanBar = (solutions) =>
  solutions.flatMap(({ error }) => error.flat()).reduce((sum, bar, _, all) => sum + bar / all.length, 0);

/** Leaves only the highest states any weight. */
const cutTo = (model, survivors) => ({ ...model, alpha: 0, offset: -2 - spectrum(model)[survivors] });

onBothBackends("the sampler", (backend) => {
  it.each([
    ["glasses", (seed) => ({ ...glass(10, seed), alpha: 0.9, floor: 1 })],
    ["cold glasses", (seed) => glass(10, seed, { scale: 50 })],
    ["cold ferromagnets", (seed) => glass(10, seed, { mu: 2, field: 0.2 })],
    ["heavy tails", (seed) => ({ ...glass(10, seed), alpha: 1.5, floor: 1 })],
    ["spikes", (seed) => ({ ...glass(10, seed), alpha: 3, floor: 0.05, beta: -1 })],
    ["a few states under a cut-off", (seed) => cutTo(glass(10, seed), 20)],
  ])("covers the truth of %s with narrow bars", async (_, make) => {
    const models = seeds(24).map(make);
    const solutions = await solveEach(models, { backend });
    expect(solutions.map((each) => each.backend)).toEqual(models.map(() => backend));
    expect(
      coverage(
        solutions,
        models.map((model) => oracle(model).means),
      ),
    ).toBeGreaterThanOrEqual(0.9);
    expect(meanBar(solutions)).toBeLessThan(0.04);
  });

  it("covers the truth of a sparse model", async () => {
    const model = { ...triangulated(6, 60, 1), alpha: 0.99 };
    const found = await solve(model, { backend, method, steps: 128 });
    expect(found).toMatchObject({ backend, converged: true, warnings: [] });
    expect(coverage([found], [(await solve(model)).means])).toBeGreaterThanOrEqual(0.9);
    expect(meanBar([found])).toBeLessThan(0.05);
  });

  it("weighs the two modes of a large ferromagnet", async () => {
    const { means } = binomialSolution(60, 0.05, 0.01, { alpha: 1, offset: 0 });
    const found = await solve(uniformModel(60, 0.05, 0.01), { backend, method, replicas: 1 });
    expect(errOf(found.means, means)).toBeLessThan(0.01);
  });

  it("says so when a cut-off splits the support, and widens its bars to span the pieces", async () => {
    const model = cutTo(glass(12, 5, { field: 0.1 }), 12);
    const found = await solve(model, { backend, method, replicas: 1 });
    expect(found).toMatchObject({
      converged: false,
      warnings: [expect.stringMatching(/chains disagree.*pieces/)],
    });
    expect(coverage([found], [oracle(model).means])).toBe(1);
  });

  it("runs until its bars are within a tolerance", async () => {
    const model = { ...glass(6, 2), alpha: 0.6, floor: 1 };
    expect(Math.max(...(await solve(model, { backend, method })).error)).toBeGreaterThan(0.003);
    const found = await solve(model, { backend, method, tolerance: 0.003 });
    expect(found.warnings).toEqual([]);
    expect(Math.max(...found.error)).toBeLessThanOrEqual(0.003);
    expectClose(found.means, oracle(model).means, 0.005);
  });

  it("repeats for one seed, and not for another", async () => {
    const [first, again, other] = await Promise.all(
      [1, 1, 2].map((seed) => solve(glass(10, 1), { backend, method, seed })),
    );
    expect(again.means).toEqual(first.means);
    expect(other.means).not.toEqual(first.means);
  });
});

onGpu("the sampler's twin", () => {
  // Both use the same numbers, so they differ only where rounding decides a flip.
  it.each([
    [{ ...glass(10, 3), alpha: 0.8, floor: 1 }, 4],
    [{ ...glass(10, 3), alpha: 2, floor: 0.5 }, 4],
    [{ ...glass(10, 3), alpha: 0.3, offset: -8 }, 2],
    [{ ...glass(37, 4, { scale: 0.1 }), alpha: 0.95 }, 1],
  ])("takes the same steps as the CPU's", async (model, replicas) => {
    const [found, wanted] = await Promise.all(
      ["gpu", "cpu"].map((backend) => solve(model, { backend, method, replicas, steps: 40 })),
    );
    expectClose([...found.means, ...found.error], [...wanted.means, ...wanted.error], 1e-4);
  });

  it("tempers and jumps on a sparse model", async () => {
    const model = { ...lattice(2, 35, 6), alpha: 1.05, floor: 1 };
    const found = await solve(model, { backend: "gpu", method, replicas: 4, steps: 64 });
    expect(found.backend).toBe("gpu");
    expect(coverage([found], [(await solve(model)).means])).toBeGreaterThanOrEqual(0.9);
  });
});

describe("the sampler on the cpu", () => {
  it.each([
    ["k states", { alpha: 0.6, floor: 1 }, {}],
    ["cold tables", { beta: 8 }, {}],
    ["spikes", { alpha: 3, floor: 1e-3 }, {}],
    ["a cut-off", { alpha: 0, offset: -3 }, {}],
    ["forbidden states", { alpha: 0.8, floor: 1 }, { forbidden: 0.2 }],
  ])("covers the truth of %s with narrow bars", async (_, law, options) => {
    const models = seeds(24)
      .map((seed) => ({ ...tables([3, 2, 4, 3, 2, 3], 9, seed, options), ...law }))
      .filter(naive);
    expect(models.length).toBeGreaterThan(10);
    const solutions = await solveEach(models, { backend: "cpu" });
    expect(
      coverage(
        solutions,
        models.map((model) => naive(model).marginals.flat()),
      ),
    ).toBeGreaterThanOrEqual(0.9);
    expect(meanBar(solutions)).toBeLessThan(0.02);
  });

  it("finds a spike among 65,536 states", async () => {
    const models = seeds(40).map((seed) => ({ ...glass(16, seed), alpha: 3, floor: 1e-3 }));
    const solutions = await solveEach(models, { backend: "cpu" });
    expect(
      coverage(
        solutions,
        (await solveBatch(models)).map(({ means }) => means),
      ),
    ).toBeGreaterThanOrEqual(0.9);
  });

  it("shares the weight among spikes that tie, on whichever backend is asked for", async () => {
    const models = seeds(4).map((seed) => ({
      ...multiples(lattice(5, 6, seed), 1, 1),
      alpha: 1.5,
      floor: 1e-3,
    }));
    const truths = await solveBatch(models, { states: 1 });
    expect(Math.min(...truths.map(({ degeneracy }) => degeneracy))).toBeGreaterThan(1);
    const solutions = await solveEach(models, { backend: inject("hasGpu") ? "gpu" : "cpu" });
    const means = truths.map((truth) => truth.means);
    expect(coverage(solutions, means)).toBeGreaterThanOrEqual(0.9);
    solutions.forEach((found, k) => expectClose(found.means, means[k], 0.1));
  });

  it("crosses between states that only forbidden ones join", async () => {
    const equal = [0, null, null, null, 0, null, null, null, 0];
    const factors = [
      { scope: [0], table: [0, 0.5, 1] },
      ...[0, 1, 2].map((i) => ({ scope: [i, i + 1], table: equal })),
    ];
    const model = { cardinalities: [3, 3, 3, 3], factors };
    const found = await solve(model, { method, tolerance: 0.02 });
    expectClose(found.marginals.flat(), naive(model).marginals.flat(), 0.03);
  });

  it("gives errors in the model's own values, and none to what is observed", async () => {
    const spins = {
      fields: [0.3, 0.1, -0.2],
      couplings: [
        [0, 1, 0.4],
        [1, 2, 0.5],
      ],
      evidence: [[2, 1]],
    };
    const factors = [
      ...spins.fields.map((h, i) => ({ scope: [i], table: [-h, h] })),
      ...spins.couplings.map(([i, j, J]) => ({ scope: [i, j], table: [J, -J, -J, J] })),
    ];
    const [ofSpins, ofBits] = await solveBatch(
      [spins, { cardinalities: [2, 2, 2], factors, evidence: spins.evidence }],
      { method },
    );
    expect(ofSpins.error.map(Math.sign)).toEqual([1, 1, 0]);
    expectClose(
      ofBits.error,
      ofSpins.error.map((bar) => bar / 2),
      1e-12,
    );
  });

  it("says so when time runs out", async () => {
    const found = await solve(glass(10, 1), { backend: "cpu", method, tolerance: 1e-9, timeLimit: 0.2 });
    expect(found.warnings).toEqual([expect.stringMatching(/not within the tolerance/)]);
  });

  it("splits a large model's chains among threads with the same result", async () => {
    const model = { ...lattice(1, 500, 1), alpha: 0.99 };
    const [alone] = await solveBatch([model], { method, backend: "cpu" });
    const [, batched] = await solveBatch([glass(5, 1), model], { method, backend: "cpu" });
    expect(batched.means).toEqual(alone.means);
  });

  it.each([
    [{ method, steps: 10 }, /at least 32/],
    [{ method, replicas: 3 }, /1, 2, 4, 8 or 16/],
    [{ method, restarts: 3 }, /restarts is for the methods projection, gradient, callen/],
    [{ method: "bp", tolerance: 0.1 }, /tolerance is for the methods auto, approximate, gibbs/],
    [{ method: "exact", steps: 5 }, /steps is for/],
    [{ method, with: "divergence" }, /divergence is for/],
    [{ method: "approximate", with: "escort" }, /need an exact method/],
  ])("refuses %o", async (options, message) => {
    await expect(solve(glass(3, 1), options)).rejects.toThrow(message);
  });
});
