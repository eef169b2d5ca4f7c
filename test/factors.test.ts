// Enumeration of factor models, and everything beyond the marginals.

import { divergence, solve, solveBatch } from "alphafield";
import fc from "fast-check";
import { expect, it } from "vitest";
import references from "./reference/factors.json";
import { expectClose, onBothBackends } from "./support/backends.ts";
import { generator, glass, lattice, tables, uniformModel } from "./support/models.ts";
import { expectNaive, expectVerdict, naive } from "./support/naive.ts";
import { anyModel } from "./support/random-models.ts";
import { referenceModels } from "./support/references.ts";

const EVERYTHING = {
  method: "enumerate",
  with: "correlations,factors,escort,thermodynamics,density",
  states: 7,
};

const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

onBothBackends("enumeration", (backend, tolerance) => {
  it.each(references.models)("matches the reference for $name", async ({ name: _, expected, ...model }) => {
    const found = await solve(model, { backend, method: "enumerate", with: ["escort", "density"] });
    expect(found).toMatchObject({ backend, exact: true });
    expectClose(found.marginals.flat(), expected.marginals.flat(), tolerance);
    expectClose(found.escortMarginals.flat(), expected.escortMarginals.flat(), tolerance);
    const { logZ, offset, meanE, minE, maxE } = expected;
    const { min, max, mean } = found.energy;
    expectClose(
      [found.logZ, found.offset, mean, min, max],
      [logZ, offset, -meanE, -maxE, -minE],
      10 * tolerance,
    );
    const supported = found.density.filter(
      ({ energy }) => 1 + ((1 - model.alpha) / 2) * (offset - energy) > 0,
    );
    expect(supported.reduce((sum, { count }) => sum + count, 0)).toBe(expected.support);
  });

  it.each(referenceModels)(
    "gives the reference's correlations, escort and entropy for $name",
    async ({ model, expected }) => {
      const found = await solve(model, {
        backend,
        method: "enumerate",
        with: "correlations,escort,thermodynamics",
      });
      const pairs = new Map(found.correlations.map(([i, j, value]) => [`${i},${j}`, value]));
      expect(pairs.size).toBe(choose(found.means.length, 2));
      expectClose(
        expected.correlations.map(([i, j]) => pairs.get(`${i},${j}`)),
        expected.correlations.map((each) => each[2]),
        tolerance,
      );
      expectClose(found.escortMeans, expected.escortMeans, tolerance);
      expectClose(found.entropy, expected.entropy, tolerance * Math.max(1, expected.entropy));
    },
  );

  it("agrees with a naive sum on random models", async () => {
    const agrees = async (model) => {
      const outcome = await solve(model, { backend, ...EVERYTHING }).catch((error) => error);
      expectVerdict(outcome, model, tolerance);
    };
    // A software adapter spends its time compiling a kernel for each shape.
    await fc.assert(fc.asyncProperty(anyModel, agrees), { seed: 3, numRuns: backend === "cpu" ? 300 : 12 });
  });

  it.each([
    [
      "several parts and many passes",
      { ...tables([3, 2, 5, 4, 3, 2, 7, 2, 3, 3, 2], 25, 1, { forbidden: 0.02 }), alpha: 0.3, floor: 1 },
    ],
    [
      "variables with hundreds of states",
      { ...tables([101, 3, 300], 4, 2, { order: 2 }), alpha: 2, floor: 0.5 },
    ],
    ["one table over twelve bits", { ...tables(Array(14).fill(2), 6, 12, { order: 12 }), alpha: 0.8 }],
    ["a cold model", { ...tables([3, 3, 4, 2, 3, 5], 12, 3, { forbidden: 0.05 }), beta: 300 }],
  ])("handles %s", async (_, model) => {
    expectNaive(await solve(model, { backend, ...EVERYTHING }), naive(model), tolerance);
  });

  it.each([
    ["products", { alpha: 1 }],
    ["products under strong fields", { alpha: 1, fields: glass(23, 2, { field: 40 }).fields }],
    ["skipped tiles", { alpha: 1, beta: -30 }],
    ["a whole exponent", { alpha: 0.6, offset: 1 }],
    ["a negative whole exponent", { alpha: 1.25, floor: 0.5 }],
  ])("agrees with elimination on 23 spins, with %s", async (_, law) => {
    const model = { ...lattice(1, 23, 5), ...law };
    model.couplings = [
      ...model.couplings,
      [0, 9, 0.4],
      [2, 20, -0.7],
      [5, 22, 0.3],
      [3, 12, 0.2],
      [11, 17, 0.5],
    ];
    const expected = await solve(model, { method: "eliminate", with: "correlations", states: 20 });
    expect(expected.exact).toBe(true);
    for (const extras of [{}, { with: "correlations", states: 20 }]) {
      const found = await solve(model, { backend, method: "enumerate", ...extras });
      const scale = Math.max(-expected.energy.min, Math.abs(expected.logZ));
      expectClose(found.means, expected.means, Math.max(tolerance, 1e-9));
      expectClose(
        [found.logZ, ...Object.values(found.energy)],
        [expected.logZ, ...Object.values(expected.energy)],
        tolerance * scale,
      );
      if (!found.correlations) continue;
      const edges = found.correlations.filter(([i, j]) =>
        expected.correlations.some(([a, b]) => a === i && b === j),
      );
      expectClose(edges.flat(), expected.correlations.flat(), Math.max(tolerance, 1e-9));
      expect(found.states.map(({ values }) => values)).toEqual(expected.states.map(({ values }) => values));
    }
  });

  it("gives every pair across blocks, as a binomial sum does", async () => {
    // Aguilera, Morales, Rosas and Shimazaki, Nature Communications 16:6511 (2025), at N = 24.
    const published = [
      [0.6, 29 / 24, 16.8780775998, 0.1424198559],
      [0.9, 41 / 36, 19.2898815694, 0.8641776062],
    ];
    for (const [beta, alpha, logZ, m2] of published) {
      const found = await solve(uniformModel(24, 1 / 24), { backend, beta, alpha, with: "correlations" });
      const pair = (24 * m2 - 1) / 23;
      expectClose(found.logZ, logZ, tolerance * logZ);
      expectClose(
        found.correlations.map((each) => each[2]),
        Array(276).fill(pair),
        Math.max(tolerance, 2e-10),
      );
    }
  });

  it("counts levels and ground states as binomials do", async () => {
    const { density, degeneracy, states } = await solve(uniformModel(24, -0.1), {
      backend,
      with: "density",
      states: 3,
    });
    const levels = Array.from({ length: 13 }, (_, k) => [
      (0.1 * ((2 * k) ** 2 - 24)) / 2,
      (k > 0 ? 2 : 1) * choose(24, 12 + k),
    ]);
    expectClose(
      density.flatMap(({ energy, count }) => [energy, count]),
      levels.flat(),
      1e-9,
    );
    expect(degeneracy).toBe(choose(24, 12));
    expectClose(
      states.map(({ energy }) => energy),
      [-1.2, -1.2, -1.2],
      1e-12,
    );
  });

  it("stays right on numbers that float32 cannot hold", async () => {
    const model = tables([3, 4, 2], 5, 8);
    for (const law of [{ beta: 1e50 }, { alpha: 3, floor: 1e-50 }]) {
      const { marginals } = await solve({ ...model, ...law }, { backend });
      expectClose(marginals.flat(), naive({ ...model, beta: 1e9 }).marginals.flat(), tolerance);
    }
  });

  it("keeps a tiny floor exact under evidence", async () => {
    const model = { ...glass(8, 4), alpha: 3, floor: 1e-12 };
    const { states, logZ } = await solve(model, { backend, states: 1 });
    const agreeing = await solve(model, { backend, evidence: [[3, states[0].values[3]]] });
    expectClose([logZ, agreeing.logZ], [Math.log(1e12), Math.log(1e12)], 1e-9);
  });

  it("solves a list of laws as it solves each", async () => {
    for (const model of [glass(11, 6), tables([3, 4, 2, 5], 6, 7)]) {
      const found = await solveBatch([model], {
        backend,
        alpha: [0.3, 1],
        beta: "-1:2:1.5",
        floor: 1,
        states: 2,
      });
      const laws = [0.3, 1].flatMap((alpha) => [-1, 0.5, 2].map((beta) => ({ alpha, beta })));
      expect(found).toMatchObject(laws);
      laws.forEach((law, k) => expectNaive(found[k], naive({ ...model, ...law, floor: 1 }), tolerance));
    }
  });
});

it("is unchanged by relabelling the variables", async () => {
  const property = async (given, seed) => {
    const model = { ...given, evidence: [] };
    fc.pre(naive(model) !== undefined);
    const uniform = generator(seed);
    const sizes = model.cardinalities ?? model.fields;
    const order = sizes
      .map((_, i) => [uniform(), i])
      .toSorted((a, b) => a[0] - b[0])
      .map(([, i]) => i);
    const moved = {
      ...model,
      cardinalities: model.cardinalities && order.map((i) => sizes[i]),
      fields: model.fields && order.map((i) => sizes[i]),
      couplings: model.couplings?.map(([i, j, J]) => [order.indexOf(i), order.indexOf(j), J]),
      factors: model.factors?.map(({ scope, table }) => ({
        scope: scope.map((i) => order.indexOf(i)),
        table,
      })),
    };
    const [before, after] = await solveBatch([model, moved], { states: 1, with: "factors" });
    expectClose(
      after.marginals.flat(),
      order.flatMap((i) => before.marginals[i]),
      1e-10,
    );
    expectClose(after.factorMarginals.flat(), before.factorMarginals.flat(), 1e-10);
    expectClose(after.logZ, before.logZ, 1e-10 * Math.max(1, Math.abs(before.logZ)));
    expect(after.degeneracy).toBe(before.degeneracy);
  };
  await fc.assert(fc.asyncProperty(anyModel, fc.nat(1e6), property), { seed: 4, numRuns: 100 });
});

it.each(["enumerate", "eliminate"])("changes only signs when a spin is flipped, by %s", async (method) => {
  const property = async (seed, flipped, alpha) => {
    const model = { ...lattice(3, 4, seed), alpha, floor: 1 };
    const sign = (i) => (i === flipped ? -1 : 1);
    const gauged = {
      ...model,
      fields: model.fields.map((h, i) => sign(i) * h),
      couplings: model.couplings.map(([i, j, J]) => [i, j, sign(i) * sign(j) * J]),
    };
    const [before, after] = await solveBatch([model, gauged], {
      method,
      with: "correlations,thermodynamics",
    });
    expectClose(
      after.means,
      before.means.map((mean, i) => sign(i) * mean),
      1e-9,
    );
    expectClose(
      after.correlations.flat(),
      before.correlations.flatMap(([i, j, value]) => [i, j, sign(i) * sign(j) * value]),
      1e-9,
    );
    expectClose(
      [after.logZ, after.entropy, after.energy.mean],
      [before.logZ, before.entropy, before.energy.mean],
      1e-8,
    );
  };
  const alphas = fc.constantFrom(-1, 0.3, 1, 2);
  await fc.assert(fc.asyncProperty(fc.nat(1e6), fc.nat(11), alphas, property), { seed: 5, numRuns: 20 });
});

it("takes tables that are really pairwise for spins, so that the closure accepts them too", async () => {
  const spins = {
    fields: [0.5, 0, -0.25],
    couplings: [
      [0, 1, 0.5],
      [1, 2, -1],
    ],
    constant: 2,
    alpha: 0.3,
    offset: 1,
  };
  const table = naive(spins)
    .levels.toSorted((a, b) => a.values.join().localeCompare(b.values.join()))
    .map(({ energy }) => -energy);
  const asTable = { cardinalities: [2, 2, 2], factors: [{ scope: [0, 1, 2], table }], alpha: 0.3, offset: 1 };
  const [fromSpins, fromTable] = await solveBatch([spins, asTable], { method: "cumulant" });
  expectClose(fromTable.marginals.flat(), fromSpins.marginals.flat(), 1e-12);
  table[0] += 0.1;
  await expect(solve(asTable, { method: "cumulant" })).rejects.toThrow(/takes pairwise models/);
});

it("says that a floor is estimated when evidence has turned it into an offset", async () => {
  const model = { ...glass(40, 1), alpha: 0.5, floor: 1, evidence: [[0, 1]] };
  const { warnings } = await solve(model, { method: "callen" });
  expect(warnings).toContainEqual(expect.stringMatching(/the floor is estimated by a search/));
});

it("applies evidence by label, in the approximations too", async () => {
  const model = { labels: ["a", "b"], fields: [0.3, 0.1], couplings: [[0, 1, 0.5]], evidence: { a: -1 } };
  for (const method of ["enumerate", "eliminate", "projection"])
    expectClose((await solve(model, { method })).means, [-1, Math.tanh(-0.4)], 1e-9);
});

it.each([-3, -1, -0.999999999, 0, 0.6, 1, 2])("gives the α-divergence at α = %s", async (alpha) => {
  const p = { ...tables([3, 2, 4, 5, 37], 9, 1, { order: 2 }), alpha: 0.3, floor: 1 };
  const q = { ...tables([3, 2, 4, 5, 37], 9, 2, { order: 2 }), beta: 0.5 };
  const [ps, qs] = [p, q].map((model) =>
    naive(model)
      .levels.toSorted((a, b) => a.values.join().localeCompare(b.values.join()))
      .map((each) => each.probability),
  );
  const sum = (term) => ps.reduce((total, each, k) => total + term(each, qs[k]), 0);
  const byDefinition =
    Math.abs(Math.abs(alpha) - 1) < 1e-6
      ? sum((a, b) => (alpha < 0 ? a : -b) * Math.log(a / b))
      : (4 / (1 - alpha ** 2)) * (1 - sum((a, b) => a ** ((1 - alpha) / 2) * b ** ((1 + alpha) / 2)));
  expectClose(await divergence(p, q, { alpha }), byDefinition, 1e-8 * byDefinition);
  expectClose(await divergence(p, p, { alpha }), 0, 1e-14);
});

it("matches a divergence's variables by label, and knows when it is infinite", async () => {
  const p = { labels: ["a", "b"], fields: [1, 0] };
  expectClose(await divergence(p, { labels: ["b", "a"], fields: [0, 1] }), 0, 1e-14);
  const held = { ...p, evidence: { b: 1 } };
  expectClose(await divergence(held, p, { alpha: -1 }), Math.LN2, 1e-14);
  expect(await divergence(p, held, { alpha: -1 })).toBe(Infinity);
  await expect(divergence(p, { fields: [1, 0] })).rejects.toThrow(/same labels/);
});
