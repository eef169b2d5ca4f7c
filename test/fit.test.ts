import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, fit, geometry, sample, score, solve } from "alphafield";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import reference from "./reference/fitting.json";
import { expectClose, onGpu } from "./support/backends.ts";
import { generator, glass, tables } from "./support/models.ts";
import { naive } from "./support/naive.ts";
import {
  differentiate,
  dot,
  expectNear,
  featuresOf,
  modelOf,
  rowsOf,
  spinsOf,
  sum,
  thetaOf,
  upTo,
} from "./support/pairs.ts";

const FOLDER = resolve(process.env.ALPHAFIELD_PUBLIC_DATA ?? "../shared/public/data");

function publicRows(name) {
  const [file, first] = name.startsWith("house") ? ["house-votes-84.csv", 1] : ["spect-heart.csv", 2];
  const rows = readFileSync(join(FOLDER, file), "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  return rows
    .filter((row) => !row.includes(""))
    .map((row) => row.slice(first, first + reference.data_sets[name].spins));
}

const isAtHand = ({ data }) => reference.data_sets[data].counts_by_state || existsSync(FOLDER);

function rowsFor(name) {
  const { spins, counts_by_state: counts } = reference.data_sets[name];
  return counts ? rowsOf(spins, counts) : publicRows(name);
}

const fitAs = ({ data, method, q, l2, pseudo }, more) =>
  fit(rowsFor(data), {
    method: method === "mle" ? "likelihood" : "q-likelihood",
    q,
    l2,
    pseudoRows: pseudo,
    ...more,
  });

const NAME = "$data by $method at q = $q, with $pseudo pseudo-rows and l2 = $l2";
const fits = reference.fits.filter(isAtHand);

describe("the reference fits", () => {
  it.each(fits.filter(({ status }) => status === "ok"))(`are met for ${NAME}`, async (wanted) => {
    const found = await fitAs(wanted);
    const [estimate, errors] = found.estimate
      ? [found.estimate, found.estimateStandardErrors]
      : [found.model, found.standardErrors];
    const scored = await score(estimate, rowsFor(wanted.data));
    expect([found.converged, errors !== undefined, scored.impossibleRows]).toEqual([
      true,
      wanted.theta_unique,
      wanted.rows_with_zero_p,
    ]);
    expectClose(Math.exp(scored.logLikelihood), Math.exp(wanted.mean_log_p ?? -Infinity), 1e-10);
    if (wanted.theta_unique)
      expectNear([thetaOf(estimate), -estimate.offset], [wanted.theta, wanted.psi], 1e-7);
    if (wanted.standard_errors) expectNear(thetaOf(errors), wanted.standard_errors, 1e-7);
    expectClose((await solve(found.model)).logZ, 0, 1e-10);
  });

  it.each(fits.filter(({ status }) => status !== "ok"))(`have no optimum for ${NAME}`, async (wanted) => {
    const cause = {
      constant_column: /column 0 is constant/,
      equal_columns: /columns 0 and 1 are always equal/,
    }[wanted.data];
    await expect(fitAs(wanted)).rejects.toThrow(cause ?? /at infinity, because some patterns of the columns/);
  });

  it.runIf(existsSync(FOLDER)).each(["house9", "spect9", "spect12"])(
    "are cross-validated on %s",
    async (name) => {
      const [rows, wanted] = [rowsFor(name), reference.cross_validation.filter(({ data }) => data === name)];
      const { q, crossValidation } = await fit(rows, {
        q: wanted.map((each) => each.q),
        folds: rows.map((_, row) => row % 5),
      });
      expectNear(
        crossValidation.candidates.map(({ loss, standardError }) => [loss, standardError]),
        wanted.map((each) => [each.held_out_loss, each.paired_standard_error_against_q_1]),
        1e-8,
      );
      expect(q).toBe(wanted.toSorted((a, b) => a.held_out_loss - b.held_out_loss)[0].q);
    },
  );
});

const drawn = async (model, rows, seed = 0) => (await sample(model, { rows, seed, backend: "cpu" })).rows;
const meansOf = (rows) =>
  upTo(featuresOf(rows[0]).length).map((a) => sum(rows.map((row) => featuresOf(row)[a])) / rows.length);

it("makes the escort's means the rows' by the q-likelihood, and no nearby θ does better (Theorem 11)", () =>
  fc.assert(
    fc.asyncProperty(fc.nat(1000), fc.constantFrom(0.8, 1, 1.3, 2), async (seed, q) => {
      const uniform = generator(seed);
      const counts = upTo(8).map(() => 5 + Math.floor(20 * uniform()));
      const rows = rowsOf(3, counts);
      const { estimate, model, moments } = await fit(rows, { q, method: "q-likelihood", pseudoRows: 0 });
      expectClose((await geometry(estimate)).eta, meansOf(rows), 1e-10);
      expectClose(
        thetaOf({ fields: moments.model.means, couplings: moments.model.correlations }),
        meansOf(rows),
        1e-10,
      );
      expect(model.q).toBeCloseTo(2 - 1 / q, 12);

      // The distribution whose escort is the rows'.
      const table = upTo(8).map((at) => Math.log(counts[7 - ((at >> 2) | (at & 2) | ((at & 1) << 2))]) / q);
      const source = {
        factors: [
          {
            scope: [0, 1, 2],
            table: table.map((log) => (q === 1 ? log : Math.expm1((1 - q) * log) / (1 - q))),
          },
        ],
        q,
      };
      const both = async (theta) => {
        const near = modelOf(3, theta, { q, offset: estimate.offset });
        return [
          (await score(near, rows)).logQLikelihood / rows.length,
          (await geometry(source, { to: near })).relativeEntropy,
        ];
      };
      expectClose((await differentiate(both, thetaOf(estimate))).flat(), Array(12).fill(0), 1e-7);
      const [best, moved] = [
        await both(thetaOf(estimate)),
        await both(thetaOf(estimate).map((each) => each + 0.02 * uniform())),
      ];
      expect(moved[0]).toBeLessThan(best[0]);
      expectClose(moved[1] - best[1], best[0] - moved[0], 1e-9);
    }),
    { seed: 5, numRuns: 8 },
  ));

it.each([0.7, 1.4])("matches the rows' own moments by the moment fit at q = %d", async (q) => {
  const rows = await drawn(glass(5, 1, { scale: 0.3, field: 0.3 }), 500);
  const { model, estimate } = await fit(rows, { q, method: "moments", pseudoRows: 2 });
  const { mean } = naive({ ...model, alpha: 2 * q - 1 });
  expectClose(
    upTo(15).map((a) => mean(({ x }) => featuresOf(x)[a])),
    meansOf(rows).map((each) => (each * 500) / 502),
    1e-10,
  );
  expect([model.q, estimate]).toEqual([q, undefined]);
});

it.each([
  ["likelihood", 0.8],
  ["likelihood", 1.3],
  ["q-likelihood", 0.8],
  ["q-likelihood", 1.5],
  ["moments", 1.3],
])("covers the truth with 93 to 97 intervals in 100, by %s at q = %d", async (method, q) => {
  const ownQ = method === "q-likelihood" ? 2 - 1 / q : q;
  const truth = await geometry({ ...glass(4, 2, { scale: 0.4, field: 0.4 }), q: ownQ, floor: 0.5 });
  const model = modelOf(4, truth.theta, { q: ownQ, offset: -truth.psi });
  const hits = [];
  for (let seed = 0; seed < 200; seed++) {
    const found = await fit(await drawn(model, 2000, seed), { q, method });
    const errors = thetaOf(found.standardErrors);
    hits.push(
      ...thetaOf(found.model).map((value, a) => Number(Math.abs(value - truth.theta[a]) < 1.96 * errors[a])),
    );
  }
  expectClose(sum(hits) / hits.length, 0.95, 0.02);
});

it("gives the escort's standard errors as its fit at its own q would", async () => {
  const rows = await drawn(glass(4, 3, { scale: 0.4 }), 3000);
  const { standardErrors, model } = await fit(rows, { q: 1.5, method: "q-likelihood", pseudoRows: 0 });
  // The delta method, with the Jacobian of θ in the ordinary means. Differences would err by more than the tolerance.
  const full = [...thetaOf(model), model.offset];
  const states = upTo(16).map((state) => [...featuresOf(spinsOf(4, state)), 1]);
  const r = 1 - model.q;
  const slope = (a, b) => sum(states.map((F) => F[a] * F[b] * (1 + r * dot(full, F)) ** (1 / r - 1)));
  const { Matrix, inverse } = await import("ml-matrix");
  const jacobian = inverse(new Matrix(upTo(11).map((a) => upTo(11).map((b) => slope(a, b))))).to2DArray();
  const variances = upTo(10).map((a) => {
    const values = rows.map((row) => dot(jacobian[a], [...featuresOf(row), 1]));
    return (sum(values.map((each) => each * each)) / 3000 - (sum(values) / 3000) ** 2) / 3000;
  });
  expectClose(thetaOf(standardErrors), variances.map(Math.sqrt), 1e-8);
});

it("is stationary on more spins than one block holds, even against the cut-off", async () => {
  const rows = await drawn(glass(15, 4, { scale: 0.3 }), 400);
  for (const q of [0.8, 1.2]) {
    const { model, converged, logLikelihood } = await fit(rows, { q });
    const [theta, r] = [thetaOf(model), 1 - q];
    const all = upTo(2 ** 15).map((state) => featuresOf(spinsOf(15, state)));
    const bracketOf = (F) => 1 + r * (dot(theta, F) + model.offset);
    const [brackets, seen] = [all.map(bracketOf), rows.map(featuresOf)];
    // With the offset free, Σ p·F/B over the states equals Σ F/B over the rows.
    for (const a of [0, 14, 20, 119]) {
      const ofModel = sum(all.map((F, k) => F[a] * brackets[k] ** (1 / r - 1)));
      const ofRows =
        sum(seen.map((F) => F[a] / bracketOf(F))) + sum(all.map((F, k) => F[a] / brackets[k])) / all.length;
      expectClose(ofModel, ofRows / 401, 1e-7);
    }
    expectClose(
      [logLikelihood, Number(converged)],
      [sum(seen.map((F) => Math.log(bracketOf(F)) / r)) / 400, 1],
      1e-10,
    );
  }
});

it("chooses the q that drew the rows, in contiguous folds", async () => {
  const rows = await drawn({ ...glass(6, 5), q: 1.3, floor: 1 }, 30_000);
  const found = await fit(rows, { q: "auto" });
  expect([found.q, found.model.q, found.crossValidation.folds]).toEqual([1.3, 1.3, 5]);
  expect(found.crossValidation.gain).toBeGreaterThan(3 * found.crossValidation.standardError);
  let loss = 0;
  for (const fold of upTo(5)) {
    const { model } = await fit(rows.toSpliced(6000 * fold, 6000), { q: 1.3 });
    loss -= (await score(model, rows.slice(6000 * fold, 6000 * (fold + 1)))).logLikelihood / 5;
  }
  expectClose(found.crossValidation.candidates.find(({ q }) => q === 1.3).loss, loss, 1e-10);
});

it("keeps q = 1 where every q fits alike", async () => {
  expect(
    (await fit(rowsOf(2, [9, 4, 2, 5]).concat(rowsOf(2, [3, 6, 2, 5])), { q: "auto", folds: 2 })).q,
  ).toBe(1);
});

it("fits constant and repeated columns by default, with a remark", async () => {
  const found = await fit("a,b,c,d\n" + "1,1,0,1\n1,0,1,1\n1,0,1,0\n1,1,0,0\n".repeat(5));
  expect(found.warnings).toEqual([
    expect.stringMatching(/"a" is constant/),
    expect.stringMatching(/"b" and "c" are always opposite/),
  ]);
  expectClose(found.moments.model.means, [20 / 21, 0, 0, 0], 1e-10);
});

it("does not claim an optimum that too few pseudo-rows leave beyond float64", async () => {
  expect(await fit([1, 1], { pseudoRows: 1e-20 })).toMatchObject({ converged: false });
});

it("finds a face that no pair of columns shows, and is not misled by rows that span too little", async () => {
  await expect(fit(rowsOf(3, [0, 1, 2, 1, 3, 1, 1, 0]), { pseudoRows: 0, q: 1.2 })).rejects.toThrow(
    /patterns of the columns 0, 1 and 2/,
  );
  await expect(fit(rowsOf(2, [0, 1, 2, 1]), { pseudoRows: 0 })).rejects.toThrow(
    /never have one of their four combinations/,
  );
  const { model } = await fit(rowsOf(3, [2, 0, 0, 2, 0, 2, 2, 0]), { pseudoRows: 0 });
  expectClose(thetaOf(model), Array(6).fill(0), 1e-12);
});

it("fits 25 variables by L-BFGS, and gives standard errors on request", async () => {
  const chain = {
    fields: upTo(25).map((i) => 0.2 * Math.sin(i)),
    couplings: upTo(24).map((i) => [i, i + 1, 0.5 * Math.cos(i)]),
  };
  const rows = await drawn(chain, 4000);
  const [rough, fine] = [
    await fit(rows, { backend: "cpu" }),
    await fit(rows, { backend: "cpu", standardErrors: true }),
  ];
  expect([rough.converged, rough.standardErrors]).toEqual([true, undefined]);
  expectClose(thetaOf(rough.model), thetaOf(fine.model), 1e-6);
  const { means, logZ } = await solve(rough.model, { backend: "cpu" });
  expectClose([logZ, ...means], [0, ...upTo(25).map((i) => sum(rows.map((row) => row[i])) / 4001)], 1e-7);
  const errors = thetaOf(fine.standardErrors);
  expect(Math.min(...errors)).toBeGreaterThan(4000 ** -0.5);
  expect(Math.max(...errors)).toBeLessThan(2 * 4000 ** -0.5);
});

onGpu("fits", (backend) => {
  it.each([
    ["likelihood", 1],
    ["likelihood", 0.9],
    ["likelihood", 1.3],
    ["q-likelihood", 0.7],
    ["moments", 1.2],
  ])("come from the kernels alone, by %s at q = %d", async (method, q) => {
    const rows = await drawn(glass(9, 6, { scale: 0.2, field: 0.3 }), 2000);
    const [found, exact] = [
      await fit(rows, { method, q, backend, standardErrors: false }),
      await fit(rows, { method, q, backend: "cpu" }),
    ];
    expect(found).toMatchObject({ backend, converged: true, warnings: exact.warnings });
    const errors = thetaOf(exact.standardErrors);
    expectClose(
      thetaOf(found.model).map((value, a) => (value - thetaOf(exact.model)[a]) / errors[a]),
      errors.map(() => 0),
      0.01,
    );
    expectClose((await solve(found.model, { backend: "cpu" })).logZ, 0, 1e-5);
  });

  it("are finished in float64 where there are standard errors", async () => {
    const wanted = reference.fits.find(
      ({ data, q, pseudo }) => data === "house6" && q === 1.2 && pseudo === 1,
    );
    expectNear(thetaOf((await fitAs(wanted, { backend })).model), wanted.theta, 1e-7);
  });
});

describe("score", () => {
  it.each([
    { ...glass(4, 1), alpha: 3, floor: 1e-9, beta: -2 },
    { ...glass(4, 2), alpha: 0.2, vartype: "binary", constant: 0.5 },
    { ...tables([3, 2, 4], 3, 3), alpha: 1 },
  ])("gives the mean log p of any model, case %#", async (model) => {
    const levels = naive(model).levels.filter(({ probability }) => probability > 0);
    const found = await score(
      model,
      levels.map(({ values }) => values),
      { header: false },
    );
    expectNear(
      found.logLikelihood,
      sum(levels.map(({ probability }) => Math.log(probability))) / levels.length,
      1e-7,
    );
  });

  it("counts the rows that are impossible", async () => {
    const found = await score({ fields: [3, 0], q: 0.5 }, [
      [1, 1],
      [-1, 1],
      [-1, -1],
    ]);
    expect(found).toMatchObject({
      impossibleRows: 2,
      logLikelihood: -Infinity,
      warnings: [expect.stringMatching(/2 of 3 rows/)],
    });
  });

  it("finds columns by name, and reads them as the fit did", async () => {
    const { model } = await fit("pet,sex\ncat,f\ncat,m\ndog,m\ndog,m\ndog,m\n");
    const { logLikelihood } = await score(model, "id,sex,pet\n1,F,Cat\n2,f,cat\n");
    expectClose(logLikelihood, Math.log(1.25 / 6), 1e-10);
    await expect(score(model, "pet,sex\ncat,f\nfish,m\n")).rejects.toThrow(
      /line 3: the column "pet" has "fish", but must be "cat" or "dog"/,
    );
    await expect(score(model, "pet,age\ncat,0\ndog,1\n")).rejects.toThrow(/no column "sex"/);
  });
});

it.each([
  [{ q: 0 }, /above 0/],
  [{ q: 2, method: "moments" }, /needs q below 2/],
  [{ pseudoRows: -1 }, /pseudoRows is -1/],
  [{ folds: 3 }, /folds are for choosing q/],
  [{ q: "auto", folds: 7 }, /6 rows, but cross-validation needs/],
  [{ q: "auto", folds: [0, 1] }, /folds has 2 entries/],
  [{ q: "auto", folds: 2, pseudoRows: 0 }, /without fold 1 of 2: the optimum is at infinity/],
])("refuses the options %o", async (options, message) => {
  const error = await fit(rowsOf(2, [2, 1, 2, 1]), options).catch((each) => each);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it("stops when its signal is aborted, even on this thread", async () => {
  const rows = await drawn(glass(12, 1), 300);
  await expect(fit(rows, { q: "0.5:2:0.02", signal: AbortSignal.timeout(100) })).rejects.toThrow(/timeout/);
});
