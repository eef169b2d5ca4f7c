import { solve, solveBatch } from "alphafield";
import fc from "fast-check";
import { expect, it } from "vitest";
import { expectClose, expectSolution, onBothBackends, onGpu } from "./support/backends.ts";
import { glass, tables, triangulated } from "./support/models.ts";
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
      for (const key of ["G", "divergence"])
        expectClose(
          solution[key],
          expected.projection[key],
          tolerance * Math.max(1, Math.abs(expected.projection[key])),
        );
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

  it.each([7, 37])("take their steps and step sizes as options, on %d spins", async (n) => {
    const model = { ...glass(n, 6, { scale: 0.1 }), alpha: 0.6, offset: 40 };
    const tuning = { steps: 3, restarts: 2, stepSizes: [0.2, 0.5] };
    const descended = await solve(model, { backend, method: "gradient", ...tuning });
    expectClose(descended.means, algorithmA(model, 40, tuning), tolerance);
    expect(descended).toMatchObject({ backend, converged: false });
    const iterated = await solve(model, { backend, method: "callen", steps: 1 });
    expectClose(iterated.means, algorithmB(model, 40, { steps: 1 }), tolerance);
    expect(iterated).toMatchObject({ backend, converged: false });
  });

  it("follow the paper's algorithms on a sparse model", async () => {
    const model = { ...triangulated(7, 10, 1), alpha: 0.6, offset: 20 };
    const tuning = { steps: 4, restarts: 1 };
    expectClose(
      (await solve(model, { backend, method: "gradient", ...tuning })).means,
      algorithmA(model, 20, tuning),
      tolerance,
    );
    expectClose((await solve(model, { backend, method: "callen" })).means, algorithmB(model, 20), tolerance);
  });

  it.each([
    ["dense", glass(70, 7, { scale: 0.04 })],
    ["dense and large", glass(270, 7, { scale: 0.02 })],
    ["sparse", { ...triangulated(20, 30, 2), beta: 0.2 }],
  ])("project a model that is %s onto the mean-field equations", async (_, model) => {
    const { means, ...solution } = await solve(model, { backend, method: "projection", restarts: 2 });
    expect(solution).toMatchObject({ backend, converged: true });
    expectClose(means, naiveMeanField(model, means), tolerance);
  });

  it("find a lower G with more restarts, past what one workgroup holds", async () => {
    const model = glass(40, 3);
    const G = async (restarts) => (await solve(model, { backend, method: "projection", restarts })).G;
    const [one, many] = [await G(1), await G(200)];
    expect(many).toBeLessThan(one - 1);
    expectClose(many, (await solve(model, { backend: "cpu", method: "projection", restarts: 200 })).G, 1e-3);
  });

  it("break the symmetry of a model with no fields", async () => {
    const model = { ...glass(40, 1, { scale: 0, mu: 0.1, field: 0 }) };
    const { means } = await solve(model, { backend, method: "projection" });
    expect(Math.abs(means[0])).toBeGreaterThan(0.99);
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
  const { means, offset, warnings, floorEstimated } = await solve(model, {
    method: "projection",
    backend: "cpu",
  });
  expectClose(
    means,
    model.fields.map((field) => field / (1 + offset)),
    1e-10,
  );
  expect(warnings).toEqual([expect.stringMatching(/floor is estimated/)]);
  expect(floorEstimated).toBe(true);
});

it("proves the floor of a large model that elimination can take, and gives its divergence on request", async () => {
  const model = { ...triangulated(3, 30, 3), alpha: 0.6, floor: 1 };
  const { offset, logZ } = await solve(model);
  const found = await solve(model, { method: "projection", with: "divergence" });
  expect(found.warnings).toEqual([]);
  expect(found).not.toHaveProperty("floorEstimated");
  expectClose(found.offset, offset, 1e-9);
  expectClose(found.divergence, (1 - Math.exp(-0.2 * (logZ + 0.8 * found.G))) / 0.16, 1e-9);
  expect(await solve(model, { method: "projection" })).not.toHaveProperty("divergence");
  const clipped = await solve(model, { method: "projection", with: "divergence", alpha: 0.9, offset: 0 });
  expect(clipped.warnings).toEqual([expect.stringMatching(/no divergence/)]);
});

it.each([-1, 0.3, 1, 2])("gives the same divergence at alpha %d from Z as from a table", async (alpha) => {
  // Idle spins change no divergence, but take the model past the sizes that use a table.
  const model = { ...glass(6, 8), alpha, floor: 1 };
  const padded = { ...model, fields: [...model.fields, ...Array(24).fill(0)] };
  const [small, large] = await solveBatch([model, padded], { method: "projection", with: "divergence" });
  expect(small.divergence).toBeGreaterThan(1e-3);
  expectClose(large.divergence, small.divergence, 1e-8);
});

it("reaches the mean-field equations with more couplings than fit in the cache", async () => {
  const model = glass(303, 5, { scale: 0.02 });
  const { means } = await solve(model, { method: "callen", backend: "cpu" });
  expectClose(means, naiveMeanField(model, means), 1e-10);
});

onGpu("work beyond float32 or the kernels", () => {
  it.each([
    [tables([200, 200], 3, 1, { order: 2 }), "callen", /too large for a GPU thread/],
    [{ ...tables([3, 3], 3, 1), alpha: -1, floor: 1 }, "projection", /so near alpha = −1/],
    [{ ...glass(5, 1), alpha: 3, floor: 1e-9 }, "gradient", /too near zero/],
    [{ ...glass(5, 1), alpha: 3, floor: 1e-50 }, "enumerate", /too large or too small/],
    [{ ...glass(12, 1), alpha: -99, floor: 1e-40 }, "enumerate", /too large or too small/],
  ])("goes to the CPU with a remark", async (model, method, reason) => {
    const solution = await solve(model, { backend: "gpu", method });
    expect(solution).toMatchObject({ backend: "cpu", warnings: [expect.stringMatching(reason)] });
    if (solution.exact) expectSolution(solution, oracle(model), 1e-10);
  });
});
