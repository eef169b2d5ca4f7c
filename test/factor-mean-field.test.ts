// The paper's methods on k states and many bodies, its α′-projections, and the theorems of its appendix.

import { InputError, divergence, figure2, solve } from "alphafield";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import reference from "./reference/figure2.json";
import { expectClose } from "./support/backends.ts";
import { asTables, generator, glass, spinMeansOf, tables } from "./support/models.ts";
import { naive } from "./support/naive.ts";
import { divergenceOf, generalA, generalB } from "./support/paper.ts";
import { anyModel } from "./support/random-models.ts";

const METHODS = ["projection", "gradient", "callen"];
const sum = (values) => values.reduce((a, b) => a + b, 0);
const mixed = (seed, options) => tables([3, 2, 4, 2], 7, seed, options);

describe("the mean-field methods on tables", () => {
  it.each([-3, -0.5, 0.6, 0.99, 2])("follow the paper's algorithms at alpha %d", async (alpha) => {
    const model = { ...mixed(1), alpha, floor: 2 };
    const descended = await solve(model, { method: "gradient", restarts: 1, stepSizes: 0.7, steps: 4 });
    expectClose(descended.marginals.flat(), generalA(model, 0.7, 4).flat(), 1e-7);
    const iterated = await solve(model, { method: "callen", steps: 3 });
    expectClose(iterated.marginals.flat(), generalB(model, 3).flat(), 1e-10);
    for (const found of [descended, iterated]) {
      const { G, D } = divergenceOf(model, found.marginals);
      expectClose([found.G, found.divergence], [G, D], 1e-9);
    }
  });

  it.each(METHODS)("give the answer of %s on spins, at any alpha", async (method) => {
    for (const alpha of [-3, -1, 0.3, 1 - 1e-9, 1, 1.5]) {
      const model = { ...glass(6, 2, { scale: 0.15, field: 0.4 }), alpha, floor: 1 };
      const options = { method, steps: 200 };
      const [onSpins, onTables] = [await solve(model, options), await solve(asTables(model), options)];
      expect(onTables.converged).toBe(true);
      expectClose(spinMeansOf(onTables), onSpins.means, 1e-7);
      // The idle variable multiplies Z by 3.
      const idle = alpha === -1 ? Math.log(3) : (-2 * Math.log(3)) / (1 + alpha);
      expectClose(onTables.G, onSpins.G + idle, 1e-7);
    }
  });

  it("make the projection exact at alpha -1", async () => {
    const model = { ...mixed(3), alpha: -1, floor: 0.5 };
    expectClose(
      (await solve(model, { method: "projection" })).marginals.flat(),
      naive(model).marginals.flat(),
      1e-12,
    );
  });

  it("never let G rise from one sweep to the next", async () => {
    const model = { ...mixed(4, { scale: 3 }), alpha: 0.9, floor: 1 };
    const values = [];
    for (let steps = 1; steps < 8; steps++)
      values.push((await solve(model, { method: "projection", steps, restarts: 1 })).G);
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expect(values[0]).toBeGreaterThan(values.at(-1));
  });

  it.each([...METHODS, "bp", "gibbs", "approximate"])(
    "let %s answer any valid model with distributions, and refuse the rest",
    async (method) => {
      for (const model of fc.sample(anyModel, { seed: 4, numRuns: method === "approximate" ? 40 : 200 })) {
        const found = await solve(model, {
          method,
          backend: "cpu",
          ...(method === "gibbs" && { steps: 32 }),
        }).catch((error) => error);
        const expected = naive(model);
        expect(found instanceof InputError, `${found.stack} ${JSON.stringify(model)}`).toBe(!expected);
        if (!expected) continue;
        expectClose(found.offset, expected.offset, 1e-9 * Math.max(1, Math.abs(expected.offset)));
        expectClose(
          found.marginals.map(sum),
          found.marginals.map(() => 1),
          1e-9,
        );
        expect(found.marginals.flat().filter((p) => !(p >= 0))).toEqual([]);
      }
    },
  );

  it.each(METHODS)("keep %s off every forbidden entry", async (method) => {
    for (let seed = 0; seed < 30; seed++) {
      const model = { ...mixed(seed, { forbidden: 0.15 }), alpha: 0.5, floor: 1 };
      if (!naive(model)) continue;
      const { marginals } = await solve(model, { method });
      const allowed = naive(model).levels.map(({ values }) =>
        values.reduce((p, k, i) => p * marginals[i][k], 1),
      );
      expectClose(sum(allowed), 1, 1e-12);
    }
  });
});

describe("the projection with another index", () => {
  const model = { ...mixed(5, { scale: 2 }), alpha: 0.6, offset: 0 };

  it("is exact at the index -1, even with a cut-off and forbidden states", async () => {
    const hard = { ...mixed(6, { scale: 2, forbidden: 0.1 }), alpha: 0, offset: -1 };
    const found = await solve(hard, { method: "projection", index: -1 });
    expect(found).toMatchObject({ index: -1, converged: true });
    expectClose(found.marginals.flat(), naive(hard).marginals.flat(), 1e-12);
  });

  it("is the plain projection at the model's own index", async () => {
    const [plain, indexed] = [
      await solve(model, { method: "projection", floor: 1 }),
      await solve(model, { method: "projection", floor: 1, index: 0.6 }),
    ];
    expectClose([...indexed.marginals.flat(), indexed.G], [...plain.marginals.flat(), plain.G], 1e-9);
  });

  it.each([-3, -0.4, 0.9, 1.5])("has the least divergence at the index %d", async (index) => {
    const smooth = { ...model, offset: undefined, floor: 1 };
    const { marginals, G, divergence: D } = await solve(smooth, { method: "projection", index });
    const least = divergenceOf(smooth, marginals, index);
    expectClose([G, D], [least.G, least.D], 1e-9);
    const uniform = generator(1);
    for (const size of [1e-3, 0.1, 1, 3, 10]) {
      const shaken = marginals.map((each) => each.map((p) => p * Math.exp(size * uniform())));
      const rival = shaken.map((each) => each.map((p) => p / sum(each)));
      expect(divergenceOf(smooth, rival, index).D).toBeGreaterThan(D);
    }
  });

  it("finds the unequal pairs of Figure 2's model", async () => {
    for (const { J, unconstrained } of reference.points) {
      for (const [n, means] of Object.entries(unconstrained)) {
        const pair = { alpha: 0.6, fields: [0.5, 0.5], couplings: [[0, 1, J / 0.2]] };
        const found = await solve(pair, { method: "projection", index: 1 - 0.4 * Number(n), steps: 5000 });
        expectClose(
          found.means.toSorted((a, b) => b - a),
          means,
          1e-6,
        );
      }
    }
  });

  it("is refused where the states are too many, or for another method", async () => {
    await expect(solve(glass(25, 1), { method: "projection", index: 0 })).rejects.toThrow(
      /at most 2\^24 states/,
    );
    await expect(solve(glass(3, 1), { method: "bp", index: 0 })).rejects.toThrow(
      /index is for the method projection/,
    );
    expect((await solve(glass(25, 1), { method: "projection", index: 1 })).converged).toBe(true);
  });
});

describe("Figure 2", () => {
  it("matches the reference", () => {
    const flat = ({ points }) =>
      points.flatMap(({ J, direct, meanField, projection }) => [
        J,
        direct,
        meanField,
        ...Object.values(projection),
      ]);
    expectClose(flat(figure2()), flat(reference), 1e-6);
  });

  it("gets from its recurrences what enumeration gives, for other settings", async () => {
    const [{ direct, projection }] = figure2({
      alpha: 0.5,
      field: -0.2,
      coupling: 0.3,
      orders: "1:6",
    }).points;
    const pair = { alpha: 0.5, fields: [-0.8, -0.8], couplings: [[0, 1, 1.2]] };
    expectClose(direct, (await solve(pair)).means[0], 1e-12);
    for (const [n, mean] of Object.entries(projection))
      expectClose(
        (await solve(pair, { method: "projection", index: 1 - 0.5 * Number(n) })).means,
        [mean, mean],
        1e-8,
      );
  });

  it("refuses a bracket that is not positive", () => {
    expect(() => figure2({ coupling: -0.9 })).toThrow(/between -0.8 and 1/);
  });
});

describe("the theorems of the appendix", () => {
  const normalised = (weights) => weights.map((weight) => weight / sum(weights));
  const meanUnder = (q, values) => sum(q.map((each, k) => each * values[k]));
  const covariance = (q, u, v) =>
    meanUnder(
      q,
      u.map((each, k) => each * v[k]),
    ) -
    meanUnder(q, u) * meanUnder(q, v);
  /** The score, up to a constant, of the α-geodesic from q to p: it mixes their powers (1 − α)/2. */
  const tangent = (q, p, alpha) =>
    q.map((each, k) => (alpha === 1 ? Math.log(p[k] / each) : (p[k] / each) ** ((1 - alpha) / 2)));
  const asModel = (p) => ({ cardinalities: [p.length], factors: [{ scope: [0], table: p.map(Math.log) }] });

  it.each([-3, -1, -0.4, 0, 0.6, 1, 2])(
    "give the Pythagorean relation at alpha %d, for a right angle only",
    async (alpha) => {
      const uniform = generator(3);
      const random = () => Array.from({ length: 12 }, uniform);
      const [p, q] = [0, 1].map(() => normalised(random().map((each) => 0.3 + each)));
      const [towardsP, any, t] = [tangent(q, p, alpha), random(), (1 + alpha) / 2];
      const along = covariance(q, any, towardsP) / covariance(q, towardsP, towardsP);
      async function defect(direction) {
        const r = normalised(
          q.map((each, k) => each * (t === 0 ? Math.exp(direction[k]) : (3 + t * direction[k]) ** (1 / t))),
        );
        const D = (a, b) => divergence(asModel(a), asModel(b), { alpha });
        const [whole, first, second] = [await D(p, r), await D(p, q), await D(q, r)];
        return Math.abs(whole - (first + second - ((1 - alpha ** 2) / 4) * first * second));
      }
      expect(await defect(any.map((each, k) => each - along * towardsP[k]))).toBeLessThan(1e-12);
      expect(await defect(any)).toBeGreaterThan(1e-4);
    },
  );

  it.each([-3, -1, -0.4, 0.6, 1, 2])(
    "make the geodesic orthogonal to the products at the projection, at alpha %d",
    async (alpha) => {
      const model = { ...mixed(7), alpha, floor: 1 };
      const { levels } = naive(model);
      function slant(marginals) {
        const q = levels.map(({ values }) => values.reduce((p, k, i) => p * marginals[i][k], 1));
        const towardsP = tangent(
          q,
          levels.map(({ probability }) => probability),
          alpha,
        );
        const indicators = marginals.flatMap((each, i) =>
          each.map((_, k) => levels.map(({ values }) => Number(values[i] === k))),
        );
        return Math.max(...indicators.map((indicator) => Math.abs(covariance(q, towardsP, indicator))));
      }
      const { marginals } = await solve(model, { method: "projection" });
      expect(slant(marginals)).toBeLessThan(1e-10);
      expect(slant(marginals.with(1, [0.9, 0.1]))).toBeGreaterThan(1e-3);
    },
  );
});
