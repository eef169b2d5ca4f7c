import { InputError, geometry } from "alphafield";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { OWN_BERNOULLI, OWN_NORMAL, referenceFamilies } from "./support/families.ts";
import { generator } from "./support/models.ts";
import { differentiate, dot, expectNear, sum, upTo } from "./support/pairs.ts";

async function expectReference(family, more, wanted) {
  for (const { alpha, prior_ratio_u_over_u_base: prior, ...each } of wanted.by_alpha) {
    const found = await geometry(family, { at: wanted.u, base: wanted.u_base, connection: alpha, ...more });
    expectNear(
      [found.metric, found.cubicForm, found.tchebychevForm, found.tchebychevVector, found.dTau],
      [wanted.metric, wanted.cubic_form, wanted.tchebychev_form, wanted.tchebychev_vector, wanted.d_tau],
      1e-9,
    );
    expectNear(
      [found.connectionLower, found.connectionUpper, found.ricci],
      [each.connection_lower, each.connection_upper, each.ricci],
      1e-9,
    );
    expect([found.equiaffine, found.prior === null]).toEqual([prior !== null, prior === null]);
    expectNear(found.prior ?? 0, prior ?? 0, 1e-9);
  }
}

it.each(referenceFamilies)("matches the reference for $name", async ({ family, more, expected }) => {
  await expectReference(family, more, expected);
});

const OWN_PRODUCT = { parameters: ["a", "b"], ambient: { spins: 2 }, theta: ([a, b]) => [a, b, a.mul(b)] };
const OWN_POISSON = { parameters: ["u"], ambient: "poisson", bounds: [[0, null]], theta: ([u]) => [u.log()] };

it.each([
  ["normal", OWN_NORMAL],
  ["bernoulli", OWN_BERNOULLI],
  ["poisson", OWN_POISSON],
  ["spin2_product", OWN_PRODUCT],
  [
    "spin2_product",
    {
      fields: ["a", "b"],
      couplings: [
        [1, 0, "2 * b*a"],
        [0, 1, "-a*b"],
      ],
    },
  ],
])("gives a user's own %s the same", async (name, family) => {
  await expectReference(family, {}, referenceFamilies.find((each) => each.name === name).expected);
});

/** A surface among five outcomes, through every function that a parameter has. With `closed` it is flat, in curved coordinates. */
function randomFamily(seed, closed) {
  const uniform = generator(seed);
  const normal = () => 2 * uniform() - 1;
  const statistics = upTo(5).map((x) => upTo(3).map((i) => Number(i === x) + 0.3 * normal()));
  const [c, d] = [normal(), normal()];
  const theta = ([a, b]) => [
    a.add(b.sin().mul(0.3 * c)),
    b.add(a.tanh().mul(0.3 * d)).sub(a.logistic().mul(0.2)),
    closed
      ? c
      : a
          .mul(b)
          .add(a.cos().mul(d))
          .add(b.exp().add(1).sqrt().pow(a.mul(c))),
  ];
  return {
    family: {
      parameters: ["a", "b"],
      ambient: { statistics, weights: upTo(5).map(() => 0.5 + uniform()) },
      theta,
    },
    at: [normal() / 2, normal() / 2],
  };
}

describe("on random families", () => {
  const check = (closed, property) =>
    fc.assert(
      fc.asyncProperty(fc.nat(10_000), fc.constantFrom(-1, -0.3, 0.5, 1, 2), async (seed, connection) => {
        const { family, at } = randomFamily(seed, closed);
        const near = (u, more) => geometry(family, { at: u, connection, ...more });
        const slopeOf = (pick, more) => differentiate(async (u) => pick(await near(u, more)), at);
        await property({ found: await near(at), near: (more) => near(at, more), slopeOf, connection });
      }),
      { seed: 11, numRuns: 10 },
    );
  const square = (entry) => upTo(2).map((a) => upTo(2).map((b) => entry(a, b)));
  const cube = (entry) => upTo(2).map((a) => square((b, c) => entry(a, b, c)));
  const traces = ({ connectionUpper }) => connectionUpper.map((matrix) => matrix[0][0] + matrix[1][1]);

  it("the connections are dual, and differ from Levi-Civita's by the cubic form", () =>
    check(false, async ({ found, slopeOf, connection }) => {
      const [dg, { connectionLower: own, dualConnectionLower: dual, cubicForm }] = [
        await slopeOf(({ metric }) => metric),
        found,
      ];
      expectNear(
        dg,
        cube((a, b, c) => own[a][b][c] + dual[a][c][b]),
        1e-9,
      );
      expectNear(
        own,
        cube((a, b, c) => (dg[a][b][c] + dg[b][a][c] - dg[c][a][b] - connection * cubicForm[a][b][c]) / 2),
        1e-9,
      );
    }));

  it("Ricci's tensor is that of the connection, and is symmetric only if τ is closed (Proposition 5)", () =>
    check(false, async ({ found, slopeOf, connection }) => {
      const [G, dG, dTau] = [
        found.connectionUpper,
        await slopeOf((each) => each.connectionUpper),
        await slopeOf((each) => each.tchebychevForm),
      ];
      const term = (a, b, c) => dG[a][b][c][a] + sum(upTo(2).map((e) => G[b][c][e] * G[a][e][a]));
      const swapped = (a, b, c) => dG[b][a][c][a] + sum(upTo(2).map((e) => G[a][c][e] * G[b][e][a]));
      expectNear(
        found.ricci,
        square((b, c) => sum(upTo(2).map((a) => term(a, b, c) - swapped(a, b, c)))),
        1e-7,
      );
      const twist = dTau[0][1] - dTau[1][0];
      expectNear(
        [found.dTau[0][1], found.ricci[0][1] - found.ricci[1][0]],
        [twist, (connection / 2) * twist],
        1e-7,
      );
      expect([found.equiaffine, found.prior]).toEqual([false, null]);
    }));

  it("a parallel prior's slope is the connection's trace (Lemma 4)", () =>
    check(true, async ({ found, near, slopeOf }) => {
      expect(found.equiaffine).toBe(true);
      expectNear(await slopeOf(({ prior }) => Math.log(prior)), traces(found), 1e-8);
      expectNear(
        await slopeOf(({ jeffreys }) => Math.log(jeffreys)),
        traces(await near({ connection: 0 })),
        1e-8,
      );
    }));

  it("dual priors differ by e^(αφ), where dφ = τ (Proposition 6)", () =>
    check(true, async ({ found, slopeOf, connection }) => {
      const [own, dual] = await Promise.all(
        [connection, -connection].map((each) =>
          slopeOf(({ prior }) => Math.log(prior), { connection: each }),
        ),
      );
      expectNear(
        dual.map((each, a) => each - own[a]),
        found.tchebychevForm.map((each) => connection * each),
        1e-8,
      );
      expectNear(
        found.metric.map((row) => dot(row, found.tchebychevVector)),
        found.tchebychevForm,
        1e-12,
      );
    }));
});

it("is not fooled by a point at which dτ happens to vanish", async () => {
  const found = await geometry("product-spins", { at: [0, 0], connection: 1 });
  expectNear(
    found.dTau,
    [
      [0, 0],
      [0, 0],
    ],
    1e-12,
  );
  expect(found.equiaffine).toBe(false);
});

it.each([1e-6, 1, 1e3, 1e6])(
  "finds a twist and a prior whatever the parameters' unit, such as %d",
  async (unit) => {
    const within = (theta, parameters, ambient) => ({
      parameters,
      ambient,
      theta: (u) => theta(u.map((each) => each.div(unit))),
    });
    const product = within(([a, b]) => [a, b, a.mul(b)], ["a", "b"], { spins: 2 });
    const twisted = await geometry(product, { at: [0.3 * unit, 0.5 * unit], connection: 1 });
    expect(twisted).toMatchObject({ equiaffine: false, prior: null });
    // At α = 1 the prior is flat in θ, and so is θ′ = 3u² + 1.
    const cubic = within(([u]) => [u.pow(3).add(u)], ["u"], { spins: 1 });
    expectNear((await geometry(cubic, { at: [2 * unit], connection: 1 })).prior, 13, 1e-9);
  },
);

it("is not fooled by a point at which one state has nearly all the weight", async () => {
  for (const at of [
    [4, 4],
    [3.9, -3.9],
    [-3.5, 3.8],
    [3.7, 3.2],
  ])
    expect((await geometry("product-spins", { at, connection: 1 })).equiaffine).toBe(false);
});

it("does not take rounding for a twist", () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 200 }),
      fc.integer({ min: -29, max: 29 }),
      async (r, angle) => {
        // An exponential family has every parallel prior, in any coordinates.
        const polar = {
          parameters: ["r", "angle"],
          bounds: [
            [0, null],
            [-3, 3],
          ],
          ambient: {
            statistics: [
              [1, 0],
              [0, 1],
              [0, 0],
            ],
          },
          theta: ([length, turn]) => [length.mul(turn.cos()), length.mul(turn.sin())],
        };
        expect((await geometry(polar, { at: [r / 10, angle / 10], connection: 0.5 })).equiaffine).toBe(true);
      },
    ),
    { seed: 5, numRuns: 100 },
  ));

it("keeps its digits far from the origin and near an edge", async () => {
  const normal = await geometry("normal", { at: [1e9, 1e-3], connection: 0.5, base: [1e9, 1] });
  expectNear(
    [normal.ricci, normal.prior],
    [
      [
        [-0.375e6, 0],
        [0, -0.75e6],
      ],
      1e-3 ** -3.5,
    ],
    1e-8,
  );
  const { metric, prior } = await geometry("bernoulli", { at: 1e-30, connection: 1 });
  expectNear([metric, prior], [1e30, 0.25e30], 1e-10);
});

it.each([
  ["gamma", { at: 1 }, /no family "gamma"; the families are bernoulli/],
  ["normal", {}, /give at/],
  ["normal", { at: 1 }, /at has 1 values, but the family's parameters are mean, sd/],
  ["trinomial", { at: [0.6, 0.5] }, /p0 \+ p1 < 1/],
  ["bernoulli", { at: 1 }, /0 < u < 1/],
  ["poisson", { at: 1, variation: 1 }, /variation is for/],
  ["shared-spins", { at: [0, 0] }, /needs n/],
  [
    { fields: ["a", "a+b"] },
    { at: [0, 0] },
    /fields\[1\] is "a\+b", but must be a number, a parameter, or a product/,
  ],
  [{ fields: [1, 2] }, { at: 1 }, /no parameters/],
  [{ fields: ["a*b"] }, { at: [1, 2] }, /metric is singular/],
  [{ fields: ["a"], couplings: [[0, 1, "a"]] }, { at: 1 }, /couplings\[0\]/],
  [{ fields: Array(21).fill("h") }, { at: 1 }, /from 1 to 20/],
  [{ ...OWN_POISSON, theta: ([u]) => [Math.log(u)] }, { at: 1 }, /operators and Math cannot take it/],
  [{ ...OWN_POISSON, theta: ([u]) => [u, u] }, { at: 1 }, /must return a list of 1/],
  [{ ...OWN_NORMAL, theta: (u) => u }, { at: [1, 1] }, /no distribution/],
])("refuses a family or a point, case %#", async (family, options, message) => {
  const error = await geometry(family, options).catch((each) => each);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
