import { InputError, geometry, qExp, qLog, qProduct, solve } from "alphafield";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import reference from "./reference/geometry.json";
import { expectClose } from "./support/backends.ts";
import { glass, multiples, tables } from "./support/models.ts";
import { naive } from "./support/naive.ts";
import { spectrum } from "./support/oracle.ts";
import { differentiate, dot, expectNear, featuresOf, modelOf, spinsOf, sum, upTo } from "./support/pairs.ts";

it.each([
  [0.1, []],
  [0.3, []],
  [0.3, [{ scope: [0, 1, 2], table: [0, 0, 0, 2, 0, 0, 0, 0] }]],
])("leaves out states right on the cut-off at q = %s, case %#", async (q, factors) => {
  for (let seed = 0; seed < 8; seed++) {
    const cut = spectrum(multiples(glass(5, seed), 1))[20];
    const [tenths, sevenths] = await Promise.all(
      [0.1, 1 / 7].map((step) =>
        geometry({
          ...multiples(glass(5, seed), step),
          factors: factors.map(({ scope, table }) => ({ scope, table: table.map((each) => step * each) })),
          q,
          offset: -1 / (1 - q) - step * cut,
        }),
      ),
    );
    // The two are one distribution, whose brackets round differently.
    expectClose(tenths.eta, sevenths.eta, 1e-10);
    expectNear(tenths.qFisher.flat(), sevenths.qFisher.flat(), 1e-9);
  }
});

it("gives the q-exponential, the q-logarithm and the q-product", () => {
  const cases = [
    ...reference.q_exp.map(({ x, q, value }) => [qExp(x, q), value]),
    ...reference.q_log.map(({ x, q, value }) => [qLog(x, q), value]),
    ...reference.q_product.map(({ x, y, q, value }) => [qProduct(x, y, q), value]),
  ];
  expect(cases.map(([found]) => Number.isNaN(found))).toEqual(cases.map(([, wanted]) => wanted === null));
  for (const [found, wanted] of cases.filter(([, wanted]) => wanted !== null))
    expectNear(found, wanted, 1e-12);
});

describe("a q-exponential family", () => {
  it.each(reference.q_exponential_family)(
    "matches the reference for $spins spins at q = $q",
    async (wanted) => {
      const { spins, q, theta, psi, theta_other: other } = wanted;
      const model = modelOf(spins, theta, { q, offset: -psi });
      const found = await geometry(model, {
        to: modelOf(spins, other, { q, offset: -wanted.psi_other }),
        connection: -0.4,
      });
      expectNear([found.theta, found.psi, found.eta], [theta, psi, wanted.escort_means], 1e-10);
      expectNear(
        [found.qFisher, found.dualPotential, found.Zq],
        [wanted.q_fisher, wanted.dual_potential, wanted.sum_p_to_q],
        1e-10,
      );
      expectNear(found.relativeEntropy, wanted.normalised_tsallis_this_to_other, 1e-10);
      const cubic = wanted.q_cubic
        ? found.qCubic
        : found.qCubic.map((matrix) =>
            dot(
              other,
              matrix.map((row) => dot(row, other)),
            ),
          );
      expectNear(cubic, wanted.q_cubic ?? wanted.q_cubic_contracted_twice_with_theta_other, 1e-10);
      expectNear(
        found.qConnection,
        found.qCubic.flat(2).map((each) => 0.7 * each),
        1e-14,
      );
    },
  );

  it.each(reference.offset_form_to_psi_form)(
    "converts from an offset at q = $q, and absorbs β",
    async ({ spins, q, theta, offset, ...wanted }) => {
      const found = await geometry(
        modelOf(
          spins,
          theta.map((each) => each / -2),
          { alpha: 7, floor: 3 },
        ),
        { q, offset, beta: -2 },
      );
      expectNear([found.theta, found.psi], [wanted.theta_normalised, wanted.psi], 1e-10);
    },
  );

  const valueOf = ({ scope, states }, x) =>
    states
      ? Number(scope.every((i, k) => x[i] === states[k]))
      : scope.reduce((product, i) => product * x[i], 1);

  it.each([
    ["spins under a floor", { ...glass(4, 1), floor: 0.5 }],
    ["spins with evidence", { ...glass(5, 2), floor: 0.7, evidence: [[1, 0]] }],
    ["bits", { ...glass(3, 3), vartype: "binary", constant: 0.3, floor: 1 }],
    [
      "spins with a triple",
      { ...glass(4, 4), factors: [{ scope: [3, 0, 1], table: [1, 0, 0, 2, 0.5, 0, 1, 0] }], floor: 2 },
    ],
    ["k states", { ...tables([3, 2, 3], 3, 5, { order: 2 }), floor: 1, beta: -0.7 }],
    [
      "a forbidden state",
      { cardinalities: [3, 2], factors: [{ scope: [0, 1], table: [0, 1, null, 0.5, -3, 0.2] }], offset: -1 },
    ],
  ])("describes the distribution that solve does, for %s", async (_, given) => {
    for (const alpha of [0.2, 1.6]) {
      const [model, r] = [{ ...given, alpha }, (1 - alpha) / 2];
      const found = await geometry(model);
      const levels = naive(model).levels.map(({ values, probability: p }) => ({
        p,
        F: found.features.map((each) => valueOf(each, values)),
      }));
      const Zq = sum(levels.map(({ p }) => p ** (1 - r)));
      expectClose(
        levels.map(({ F }) => Math.max(1 + r * (dot(found.theta, F) - found.psi), 0) ** (1 / r)),
        levels.map(({ p }) => p),
        1e-11,
      );
      expectNear(
        found.eta,
        found.theta.map((_, a) => sum(levels.map(({ p, F }) => (p ** (1 - r) * F[a]) / Zq))),
        1e-11,
      );

      // ψ by bisection, and its derivatives by differences.
      function etaAt(theta) {
        const brackets = (psi) => levels.map(({ F }) => Math.max(1 + r * (dot(theta, F) - psi), 0));
        let [low, high] = [Math.max(...levels.map(({ F }) => dot(theta, F))), 1e3];
        for (let k = 0; k < 70; k++)
          [low, high] =
            sum(brackets((low + high) / 2).map((B) => B ** (1 / r))) > 1
              ? [(low + high) / 2, high]
              : [low, (low + high) / 2];
        const escort = brackets(low).map((B) => B ** (1 / r - 1));
        return theta.map((_, a) => sum(levels.map(({ F }, k) => escort[k] * F[a])) / sum(escort));
      }
      expectNear(found.qFisher, await differentiate(etaAt, found.theta, 1e-4), 1e-7);
      const along = ([t]) => differentiate(etaAt, found.theta.with(1, found.theta[1] + t), 3e-4);
      expectNear(found.qCubic[1], (await differentiate(along, [0], 3e-4))[0], 1e-4);

      const { floor: _floor, alpha: _alpha, ...terms } = model;
      const escort = await solve({ ...terms, ...found.escort });
      expectClose(
        [escort.logZ, ...escort.marginals.flat()],
        [0, ...naive(model).escortMarginals.flat()],
        1e-10,
      );
    }
  });

  it("has dual coordinates and a dual potential (Proposition 10)", () =>
    fc.assert(
      fc.asyncProperty(fc.nat(1000), fc.constantFrom(0.7, 0.999, 1, 1.3, 2), async (seed, q) => {
        const found = await geometry({ ...glass(3, seed, { scale: 0.3, field: 0.3 }), q, floor: 1 });
        const [{ theta, psi, eta, qFisher }, r] = [found, 1 - q];
        const logs = upTo(8).map((state) => dot(theta, featuresOf(spinsOf(3, state))) - psi);
        const escort = logs.map((log) => (r === 0 ? Math.exp(log) : (1 + r * log) ** (q / r)));
        expectNear(found.dualPotential, dot(escort, logs) / sum(escort), 1e-11);
        // A step in θ is renormalised, so all three are followed along it: dη = g·dθ, and dφ = θ·dη.
        const moved = async (near) => {
          const each = await geometry(modelOf(3, near, { q, offset: -psi }));
          return [each.theta, each.eta, each.dualPotential];
        };
        for (const [dTheta, dEta, dPotential] of await differentiate(moved, theta)) {
          expectNear(
            dEta,
            qFisher.map((row) => dot(row, dTheta)),
            1e-7,
          );
          expectNear(dPotential, dot(theta, dEta), 1e-7);
        }
        const other = await geometry({ ...glass(3, seed + 1, { scale: 0.3 }), q, floor: 1 });
        const { relativeEntropy } = await geometry(modelOf(3, theta, { q, offset: -psi }), {
          to: modelOf(3, other.theta, { q, offset: -other.psi }),
        });
        expectNear(relativeEntropy, other.psi - psi - dot(eta, other.theta) + dot(eta, theta), 1e-9);
      }),
      { seed: 6, numRuns: 15 },
    ));

  it("joins its blocks and threads to the moments of a naive sum", async () => {
    const model = { ...glass(16, 8, { scale: 0.1, field: 0.3 }), alpha: 0.6, floor: 1 };
    const [found, { mean }] = [await geometry(model), naive(model)];
    const { theta, psi, eta, features } = found;
    const weigh = (power, of) =>
      mean(({ E, x }) => (1 + 0.2 * ((theta[0] / model.fields[0]) * E - psi)) ** power * of(x));
    const Zq = weigh(-1, () => 1);
    for (const [a, b] of [
      [15, 3],
      [135, 17],
      [29, 130],
      [100, 100],
    ]) {
      const d = (k, x) => valueOf(features[k], x) - eta[k];
      expectClose(
        weigh(-1, (x) => d(a, x)),
        0,
        1e-11,
      );
      expectNear(found.qFisher[a][b], (0.8 * weigh(-2, (x) => d(a, x) * d(b, x))) / Zq, 1e-10);
    }
    expect(found.qCubic).toBeUndefined();
  });

  it("says when float64 cannot hold θ and ψ finely enough", async () => {
    const { warnings } = await geometry({ ...glass(6, 1), q: 2, floor: 1e-10 });
    expect(warnings).toEqual([expect.stringMatching(/only to about/)]);
  });

  it("gives the q-likelihood of rows", async () => {
    const model = { ...glass(3, 1), q: 1.3, floor: 1 };
    const rows = [
      [1, 1, -1],
      [-1, 1, 1],
      [1, -1, -1],
      [1, 1, -1],
    ];
    const chances = rows.map(
      (row) =>
        naive({ ...model, alpha: 1.6 }).levels.find(({ values }) => values.join() === row.join()).probability,
    );
    const found = await geometry(model, { data: rows });
    expectClose(
      found.qLikelihood,
      chances.reduce((x, y) => (x ** -0.3 + y ** -0.3 - 1) ** (-1 / 0.3)),
      1e-13,
    );
    expect((await geometry(model, { q: 0.5, data: rows })).qLikelihood).toBeNaN();
  });

  it.each([
    [{ fields: [1], alpha: -1 }, {}, /needs q > 0/],
    [{ fields: [3], q: 2 }, {}, /every bracket must be positive/],
    [glass(41, 1), {}, /up to 40 spins/],
    [tables(Array(16).fill(3), 3, 1), {}, /2\^24 states/],
    [glass(25, 1), { with: "cubic" }, /the cubic form and the connection would hold/],
    [{ fields: [1] }, { evidence: { 0: 1 } }, /no free variable/],
    [{ fields: [1, 2] }, { to: { fields: [1] } }, /same labels/],
  ])("refuses what it cannot describe, case %#", async (model, options, message) => {
    const error = await geometry(model, options).catch((each) => each);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});
