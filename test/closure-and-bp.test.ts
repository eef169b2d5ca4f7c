import { solve, solveBatch, sweep } from "alphafield";
import { describe, expect, it } from "vitest";
import { errOf, expectClose, onBothBackends, onGpu } from "./support/backends.ts";
import {
  asTables,
  glass,
  lattice,
  solvedChain,
  spinMeansOf,
  tables,
  triangulated,
} from "./support/models.ts";
import { naive } from "./support/naive.ts";
import { oracle } from "./support/oracle.ts";

onBothBackends("the cumulant closure", (backend, tolerance) => {
  const method = "cumulant";

  // There the weight is a polynomial in the energy of degree four at most.
  it.each([-1, 0, 1 / 3, 0.5])("is exact at alpha %d", async (alpha) => {
    for (const n of [1, 2, 3, 11]) {
      const model = { ...glass(n, n, { mu: 0.2 }), alpha, floor: 1, beta: -0.7, constant: 2 };
      expectClose((await solve(model, { backend, method })).means, oracle(model).means, tolerance);
    }
  });

  it.each([
    ["sparse", triangulated(4, 150, 1)],
    [
      "dense",
      { fields: lattice(1, 70, 2).fields, couplings: glass(70, 2).couplings.filter(([i, j]) => j - i < 7) },
    ],
  ])("is exact on a %s model with triangles", async (_, terms) => {
    const model = { ...terms, alpha: 0.5, floor: 1 };
    const found = await solve(model, { backend, method });
    expect(found).toMatchObject({ backend, converged: true });
    expectClose(found.means, (await solve(model)).means, tolerance / 10);
  });

  it("keeps the small means of a large model", async () => {
    const model = { ...lattice(1, 20_000, 3), alpha: 0.5, floor: 1 };
    expect(errOf((await solve(model, { backend, method })).means, (await solve(model)).means)).toBeLessThan(
      1e-4,
    );
  });

  it("is ten times better than Algorithm A on Figure 1's cells", async () => {
    const { cells } = await sweep("figure1", {
      backend,
      alpha: [-0.6, 0.6],
      mu: [-1, 1],
      methods: "gradient,cumulant",
      samples: 200,
    });
    for (const { errors } of cells)
      expect(errors.cumulant.mean).toBeLessThan(Math.min(errors.gradient.mean / 10, 0.02));
  });

  it("says so when it has no answer", async () => {
    // The support is the one highest state of 4,096, far beyond the rule's nodes.
    const model = { fields: Array(12).fill(1), alpha: 0, offset: -13 };
    const found = await solve(model, { backend, method });
    expect(found).toMatchObject({
      backend,
      converged: false,
      means: model.fields,
      warnings: [expect.stringMatching(/diverged/)],
    });
  });
});

onGpu("a closure in several strips and workgroups", () => {
  it("matches the CPU's", async () => {
    const model = { ...glass(300, 1, { scale: 0.05 }), alpha: 0.6, offset: 300 };
    const [found, wanted] = await Promise.all(
      ["gpu", "cpu"].map((backend) => solve(model, { backend, method: "cumulant" })),
    );
    expect(errOf(found.means, wanted.means)).toBeLessThan(1e-5);
  });
});

it.each([1e-90, 1e90])("keeps the closure exact with terms near %d", async (scale) => {
  const model = { ...glass(6, 1, { scale, field: scale }), alpha: 0.5, floor: 1 };
  expectClose(
    (await solve(model, { method: "cumulant" })).means,
    naive(model).marginals.map(([down, up]) => up - down),
    1e-10,
  );
});

it("refuses the closure of anything but spins", async () => {
  await expect(solve(tables([3, 3], 2, 1), { method: "cumulant" })).rejects.toThrow(/choose bp or gibbs/);
});

onBothBackends("belief propagation", (backend) => {
  const method = "bp";
  const tolerance = backend === "cpu" ? 2e-5 : 2e-4;

  it.each([12, 300])("is exact on a Boltzmann chain of %d", async (n) => {
    const { model, means } = solvedChain(n, 1);
    const found = await solve(model, { backend, method });
    expect(found).toMatchObject({ backend, converged: true });
    expectClose(found.means, means, tolerance);
  });

  it("is exact on a chain so cold that every tanh rounds to 1", async () => {
    // The two ends pull against each other, and the spins follow the stronger.
    const model = { fields: [30, 0, 0, -30.2], couplings: [0, 1, 2].map((i) => [i, i + 1, 100]) };
    expectClose((await solve(model, { backend, method })).means, oracle(model).means, 10 * tolerance);
  });

  it.each([
    [0.99, { offset: 0 }],
    [0.6, { floor: 1 }],
    [2, { floor: 1 }],
  ])("errs by less than 0.002 on a chain of 1,000 at alpha %d", async (alpha, level) => {
    const model = { ...lattice(1, 1000, 4), alpha, ...level };
    expect(errOf((await solve(model, { backend, method })).means, (await solve(model)).means)).toBeLessThan(
      0.002,
    );
  });

  it("says so when it does not settle, or finds no temperature", async () => {
    expect((await solve(glass(12, 1), { backend, method, steps: 3 })).converged).toBe(false);
    const found = await solve({ ...glass(10, 1), alpha: 1.05, floor: 0.1 }, { backend, method });
    expect(found).toMatchObject({ backend, converged: false, warnings: [expect.stringMatching(/diverged/)] });
  });

  it("gives each model of a batch its own answer", async () => {
    const models = [
      lattice(1, 100, 1),
      glass(9, 1, { scale: 0.1 }),
      lattice(10, 10, 2),
      lattice(1, 100, 3),
      glass(9, 2, { scale: 0.2 }),
    ];
    const together = await solveBatch(models, { backend, method, alpha: "0.9,1" });
    for (const [k, found] of together.entries())
      expect(found.means).toEqual(
        (await solve(models[k >> 1], { backend, method, alpha: found.alpha })).means,
      );
  });
});

describe("belief propagation on tables", () => {
  const method = "bp";

  it.each([1, 40])("is exact on a Boltzmann tree with forbidden entries, at beta %d", async (beta) => {
    const cardinalities = [3, 2, 4, 3, 2];
    const factors = [[2, 0, 1], [3, 2], [2, 3], [4, 3], [1]].map((scope, k) => ({
      scope,
      table: Array.from({ length: scope.reduce((size, i) => size * cardinalities[i], 1) }, (_, at) =>
        at % 5 === 3 ? null : Math.sin(7 * at + k),
      ),
    }));
    const model = { cardinalities, factors, beta };
    const found = await solve(model, { method });
    expect(found.converged).toBe(true);
    expectClose(found.marginals.flat(), naive(model).marginals.flat(), 1e-5);
  });

  it("gives the answer of the method for spins", async () => {
    const model = { ...triangulated(8, 10, 5), alpha: 0.9, offset: 3 };
    expectClose(
      spinMeansOf(await solve(asTables(model), { method })),
      (await solve(model, { method })).means,
      1e-5,
    );
  });

  it("allows for the energy that forbidden entries cost", async () => {
    // Each state 0 is forbidden beside another, and has a high energy.
    const factors = Array.from({ length: 300 }, (_, i) => [
      { scope: [i], table: [3 + Math.sin(i), 0, Math.cos(i)] },
      { scope: [i, i + 1], table: [null, 0, 0, 0, 0, 0, 0, 0, 0] },
    ]).flat();
    const model = { cardinalities: Array(301).fill(3), factors, alpha: 0.9, offset: -200 };
    expectClose(
      (await solve(model, { method })).marginals.flat(),
      (await solve(model)).marginals.flat(),
      1e-3,
    );
  });
});
