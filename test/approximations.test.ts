import { solve, solveBatch } from "alphafield";
import fc from "fast-check";
import { expect, it } from "vitest";
import { expectClose, expectSolution, onBothBackends, onGpu } from "./support/backends.ts";
import { glass } from "./support/models.ts";
import { oracle, spectrum } from "./support/oracle.ts";
import { algorithmA, algorithmB, naiveMeanField } from "./support/paper.ts";
import { referenceModels } from "./support/references.ts";

const METHODS = ["projection", "gradient", "callen"];

onBothBackends("approximations", (backend) => {
  const tolerance = backend === "cpu" ? 1e-7 : 2e-5;

  it.each(referenceModels.filter(({ expected }) => expected.projection))(
    "project $name onto the lowest G",
    async ({ model, expected }) => {
      const solution = await solve(model, { backend, method: "projection" });
      expect(solution).toMatchObject({ method: "projection", exact: false, converged: true, backend });
      expectClose(solution.means, expected.projection.eta, tolerance);
      expectClose(solution.offset, expected.offset, 1e-9);
    },
  );

  it.each([-3, -0.6, 0.3, 0.6, 0.97, 1.5])("follow the paper's algorithms at alpha %d", async (alpha) => {
    const model = { ...glass(7, 1, { scale: 0.2, field: 0.5 }), alpha, floor: 2 };
    const { offset } = oracle(model);
    expectClose(
      (await solve(model, { backend, method: "gradient" })).means,
      algorithmA(model, offset),
      tolerance,
    );
    expectClose(
      (await solve(model, { backend, method: "callen" })).means,
      algorithmB(model, offset),
      tolerance,
    );
  });

  it.each(["projection", "gradient"])("make %s exact at alpha -1", async (method) => {
    const model = { ...glass(17, 2), alpha: -1, floor: 1, beta: 0.8, constant: 3 };
    expectClose((await solve(model, { backend, method })).means, oracle(model).means, tolerance);
  });

  it.each(METHODS)("make %s the naive mean field at and near alpha 1", async (method) => {
    const model = glass(7, 3, { scale: 0.1, field: 0.3 });
    for (const alpha of [1, 1 - 1e-9, 1 + 1e-9]) {
      const { means, converged } = await solve(model, { backend, method, alpha });
      expect(converged).toBe(true);
      expectClose(means, naiveMeanField(model, means), tolerance);
    }
  });

  it.each(METHODS)("let %s find a support of one state", async (method) => {
    const { model, expected } = referenceModels.find(({ name }) => name === "single-state-support");
    const solution = await solve(model, { backend, method });
    expect(solution.warnings).toEqual([]);
    expectClose(solution.means, expected.means, 0.01);
  });

  it.each(METHODS)("never let %s return NaN under a cut-off", async (method) => {
    const cutOff = fc
      .tuple(
        fc.nat(1e6),
        fc.constantFrom(-9, -3, -1, -0.99, 0, 0.6, 0.99),
        fc.integer({ min: 1, max: 127 }),
        fc.constantFrom(0.1, 1, 50),
      )
      .map(([seed, alpha, survivors, scale]) => {
        const model = glass(7, seed, { scale });
        return { ...model, alpha, offset: -2 / (1 - alpha) - spectrum(model)[survivors] };
      });
    const solutions = await solveBatch(fc.sample(cutOff, { seed: 2, numRuns: 300 }), { backend, method });
    for (const { means } of solutions) expect(means.filter((mean) => Math.abs(mean) <= 1)).toHaveLength(7);
  });

  it("say so when callen oscillates", async () => {
    const antiferromagnet = { fields: [0.5, 0.5], couplings: [[0, 1, -3]] };
    // Both spins follow the field, then both turn against the other, for ever.
    expect((await solve(antiferromagnet, { backend, method: "callen" })).converged).toBe(false);
  });

  it("say so when every run ends outside the support", async () => {
    // At α = −1 the bracket is taken at m = 0, where this one is negative.
    const solution = await solve({ fields: [2, -1], alpha: -1, offset: -2 }, { backend, method: "gradient" });
    expect(solution).toMatchObject({
      means: [1, -1],
      converged: false,
      warnings: [expect.stringMatching(/diverged/)],
    });
  });

  it("refuse a model that has no distribution", async () => {
    await expect(solve({ fields: [1, 2], alpha: 3 }, { backend, method: "callen" })).rejects.toThrow(
      /bracket/,
    );
    await expect(
      solve({ fields: [1, 2], alpha: 0, offset: -9 }, { backend, method: "callen" }),
    ).rejects.toThrow(/every weight/);
  });
});

it("approximates a model too large to enumerate, and marks its floor as estimated", async () => {
  const model = { ...glass(303, 4, { scale: 0.05 }), alpha: -1, floor: 1 };
  const { means, offset, warnings } = await solve(model, { method: "projection", backend: "cpu" });
  expectClose(
    means,
    model.fields.map((field) => field / (1 + offset)),
    1e-10,
  );
  expect(warnings).toEqual([expect.stringMatching(/floor is estimated/)]);
});

it("reaches the mean-field equations with more couplings than fit in the cache", async () => {
  const model = glass(303, 5, { scale: 0.02 });
  const { means } = await solve(model, { method: "callen", backend: "cpu" });
  expectClose(means, naiveMeanField(model, means), 1e-10);
});

onGpu("work beyond float32 or the kernels", () => {
  it.each([
    [glass(33, 1), "callen", /at most 32 spins/],
    [{ ...glass(5, 1), alpha: 3, floor: 1e-9 }, "gradient", /too near zero/],
    [{ ...glass(5, 1), alpha: 3, floor: 1e-50 }, "enumerate", /too large or too small/],
    [{ ...glass(12, 1), alpha: -99, floor: 1e-40 }, "enumerate", /too large or too small/],
  ])("goes to the CPU with a remark", async (model, method, reason) => {
    const solution = await solve(model, { backend: "gpu", method });
    expect(solution).toMatchObject({ backend: "cpu", warnings: [expect.stringMatching(reason)] });
    if (solution.exact) expectSolution(solution, oracle(model), 1e-10);
  });
});
