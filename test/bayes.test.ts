import { InputError, bayes } from "alphafield";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import reference from "./reference/geometry.json";
import { expectClose } from "./support/backends.ts";
import { FAMILIES, OWN_BERNOULLI, OWN_NORMAL } from "./support/families.ts";
import { generator } from "./support/models.ts";
import { expectNear, rowsOf, sum, upTo } from "./support/pairs.ts";

const repeated = (counts) => counts.flatMap((count, x) => Array(count).fill(x));

/** Values with this mean, and this variance over their number. */
const normalRows = (rows, mean, variance) =>
  upTo(rows).map((k) => mean + (k - (rows - 1) / 2) * Math.sqrt((12 * variance) / (rows * rows - 1)));

/** The references give only sufficient statistics. */
function dataOf({ family, data, rows }) {
  if (family === "bernoulli") return repeated([rows - data.ones, data.ones]);
  if (family === "poisson") return [...Array(rows - 1).fill(1), data.sum - rows + 1];
  if (family === "hardy_weinberg") return repeated(data.counts.toReversed());
  if (family === "trinomial") return repeated(data.counts);
  if (family === "normal") return normalRows(rows, data.mean, data.variance_over_rows);
  if (family === "curved_normal")
    return normalRows(rows, data.mean_x, data.mean_x_squared - data.mean_x ** 2);
  if (family !== "spin4_shared") return rowsOf(Math.log2(data.counts_by_state.length), data.counts_by_state);
  const downs = data.mean_sum_x === 0 ? repeated([5, 0, 0, 0, 5]) : repeated([4, 2, 2, 1, 1]);
  return downs.map((count) => upTo(4).map((i) => (i < count ? -1 : 1)));
}

const run = (each) => bayes(FAMILIES[each.family], dataOf(each), { connection: each.alpha });

it.each(reference.bayes.filter(({ status }) => status === "ok"))(
  "matches the reference for $family, $rows rows, α = $alpha",
  async (wanted) => {
    const found = await run(wanted);
    const pairs = [
      [found.projected, wanted.projected_bayes],
      [found.mle, wanted.mle],
      [found.firstOrder, wanted.first_order],
      [found.posterior.map(({ mean }) => mean), wanted.posterior_mean_of_u],
      [found.mixture.means, wanted.mixture_means_of_x_and_x_squared ?? wanted.mixture_means_of_statistics],
    ].filter(([, theirs]) => theirs);
    for (const [ours, theirs] of pairs) expectNear(ours, theirs, 1e-8);
    expect(found.error).toBeLessThan(1e-6);
  },
);

it.each(reference.bayes.filter(({ status }) => status !== "ok"))(
  "refuses $family, $rows rows, α = $alpha: $status",
  async (each) => {
    const reason = {
      "no alpha-parallel prior": /no α-parallel prior.*not closed/,
      "posterior improper": /improper/,
    }[each.status];
    await expect(run(each)).rejects.toThrow(reason ?? /no finite variance/);
  },
);

describe("a user's own family", () => {
  it("has the built-in one's estimate", async () => {
    expectNear(
      (await bayes(OWN_BERNOULLI, repeated([7, 3]), { connection: 0.5 })).projected,
      [3.25 / 10.5],
      1e-10,
    );
    expectNear(
      (await bayes(OWN_NORMAL, normalRows(12, 0.5, 2.25), { connection: -0.2 })).projected,
      [0.5, 1.5 * Math.sqrt(13 / 9.4)],
      1e-8,
    );
  });

  it.each([
    [OWN_BERNOULLI, repeated([5, 0]), 1, /improper/],
    [OWN_BERNOULLI, repeated([0, 5]), 1, /improper/],
    [OWN_BERNOULLI, repeated([5, 0]), 2, /improper/],
    [OWN_NORMAL, normalRows(3, 0, 1), -1, /improper/],
    [OWN_NORMAL, normalRows(2, 0, 1), 0, /no finite means/],
    [OWN_NORMAL, [1, 1, 1, 1], 0, /improper/],
  ])("is refused from its integrals alone, case %#", async (family, data, connection, reason) => {
    await expect(bayes(family, data, { connection })).rejects.toThrow(reason);
  });
});

it("takes any prior, and gives Equation 1 for it", async () => {
  const beta = await bayes("bernoulli", repeated([7, 3]), {
    logPrior: ([u]) => 2 * Math.log(u) + 4 * Math.log(1 - u),
  });
  expectNear(
    [beta.projected, beta.firstOrder, beta.posterior[0].sd],
    [6 / 18, 0.3 + (3 - 8 * 0.3) / 10, Math.sqrt(2 / 9 / 19)],
    1e-8,
  );
  expect(beta.connection).toBeNull();
  const flat = await bayes("normal", normalRows(9, 3, 4), { logPrior: () => 0 });
  expectNear(flat.projected, [3, 2 * Math.sqrt(10 / 5)], 1e-8);
});

it("comes within O(1/n²) of the first-order form (Proposition 7 and Equation 1)", () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 5, max: 40 }),
      fc.constantFrom(-1, 0, 0.5, 2, "own"),
      async (tenths, alpha) => {
        const u = tenths / 10;
        const prior =
          alpha === "own" ? { logPrior: ([mean]) => Math.sin(mean) - mean } : { connection: alpha };
        const [few, many] = await Promise.all(
          [400, 4000].map((rows) => bayes("curved-normal", normalRows(rows, u, u * u * 0.25), prior)),
        );
        const gap = ({ projected, firstOrder, rows }) => (projected[0] - firstOrder[0]) * rows * rows;
        expectNear(many.mle, [u], 1e-10);
        expectClose(gap(many), gap(few), 0.05 * Math.max(Math.abs(gap(few)), u));
      },
    ),
    { seed: 7, numRuns: 10 },
  ));

it("gives the intervals and the mixture of closed forms", async () => {
  // Beta(2, 1) has the distribution u², and its mixture is Laplace's rule.
  const { posterior, mixture } = await bayes("bernoulli", ["yes"], { connection: -1 });
  expectClose([...posterior[0].interval, posterior[0].median], [0.025, 0.975, 0.5].map(Math.sqrt), 1e-4);
  expectClose(
    posterior[0].density.map(([, density]) => density),
    posterior[0].density.map(([u]) => 2 * u),
    0.02,
  );
  expectClose(mixture.values, [1 / 3, 2 / 3], 1e-10);
  // Gamma(4, 2) mixes to a negative binomial.
  const counts = await bayes("poisson", [1, 2], { connection: -1, at: "0:3" });
  expectClose(
    counts.mixture.values,
    [1, 4, 10, 20].map((ways, x) => (ways * 16) / 3 ** (4 + x)),
    1e-10,
  );
  // Student's law with four degrees of freedom, whose 97.5% point is 2.776445.
  const student = await bayes("normal", normalRows(4, 0, 1), { at: [0, 1.5] });
  expectClose(student.posterior[0].interval, [-2.776445 / 2, 2.776445 / 2], 0.005);
  expectClose(
    student.mixture.values,
    [0, 1.5].map((x) => 0.375 / Math.sqrt(1.25) / (1 + (x * x) / 5) ** 2.5),
    1e-9,
  );
});

it.each([3, 4])("gives intervals to a hundredth of the sd over %i parameters", async (size) => {
  // A prior flat in the fields and 3 ups in 4 rows make each chance of +1 a Beta(3, 1), whose distribution is p³.
  const fields = ["a", "b", "c", "d"].slice(0, size);
  const rows = [1, 1, 1, -1].map((x) => Array(size).fill(x));
  const { posterior } = await bayes({ fields }, rows, { connection: 1 });
  const wanted = [0.025, 0.975, 0.5].map((share) => Math.atanh(2 * Math.cbrt(share) - 1));
  for (const { interval, median, sd } of posterior) expectClose([...interval, median], wanted, sd / 100);
});

it("follows tails that fall as a power", async () => {
  const { projected, posterior } = await bayes(OWN_NORMAL, normalRows(3, 0, 1));
  expectClose([projected[1], posterior[0].sd], [2, 1], 1e-6);
  // The likelihood of this family is all but flat, so the posterior is its prior: Cauchy's law.
  const faint = { parameters: ["u"], ambient: OWN_BERNOULLI.ambient, theta: ([u]) => [u.tanh().mul(1e-5)] };
  const cauchy = await bayes(faint, [0, 1], { logPrior: ([u]) => -Math.log1p(u * u) });
  expect(cauchy.posterior[0]).toMatchObject({ mean: null, sd: null });
  expectClose(
    cauchy.posterior[0].interval,
    [-1, 1].map((side) => side * Math.tan(0.475 * Math.PI)),
    1e-4,
  );
  await expect(bayes(faint, [0, 1], { logPrior: ([u]) => -Math.log1p(u * u) / 2 })).rejects.toThrow(
    /improper/,
  );
});

it("covers the truth with 93% to 97% of its intervals", async () => {
  const uniform = generator(3);
  const gaussian = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  let covered = 0;
  for (let trial = 0; trial < 500; trial++) {
    const { posterior } = await bayes(
      "curved-normal",
      upTo(20).map(() => 2 + gaussian()),
      { at: 0 },
    );
    covered += Number(posterior[0].interval[0] < 2 && posterior[0].interval[1] > 2);
  }
  expectClose(covered / 500, 0.95, 0.02);
});

it("keeps its digits at any location, scale and number of rows", async () => {
  const far = await bayes(
    "normal",
    [1, 2, 3, 4, 5].map((k) => 1e9 + k / 1024),
  );
  expectNear([(far.projected[0] - 1e9) * 1024, far.projected[1] * 1024], [3, 2], 1e-8);
  const many = await bayes("bernoulli", new Float32Array(1e6).fill(1, 0, 3));
  expectNear([many.projected[0] * (1e6 + 1), many.mle[0] * 1e6], [3.5, 3], 1e-8);
  const large = await bayes("poisson", [2e9, 2e9 + 50_000]);
  expectNear(large.projected, [2e9 + 25_000.25], 1e-9);
});

it("gives an estimate where the likelihood has its peak on an edge, or at infinity", async () => {
  const none = await bayes("bernoulli", repeated([5, 0]));
  expect(none).toMatchObject({ mle: [0], firstOrder: null, warnings: [expect.stringMatching(/edge/)] });
  const heavy = await bayes("bernoulli", repeated([3, 0]), { connection: 0.9 });
  expect(heavy).toMatchObject({ mle: [0], firstOrder: null, projected: [expect.closeTo(0.05 / 3.1, 9)] });
  expect((await bayes("trinomial", repeated([0, 3, 1]))).mle).toEqual([0, 0.75]);
  const aligned = await bayes("shared-spins", [
    [1, 1, 1],
    [-1, -1, -1],
    [1, 1, 1],
  ]);
  expect(aligned).toMatchObject({ mle: null, firstOrder: null });
  expectClose(sum(aligned.mixture.values), 1, 1e-9);
});

it("integrates over three parameters", async () => {
  // Independent spins, each with Jeffreys's Beta(½, ½).
  const rows = rowsOf(3, [3, 1, 0, 2, 4, 0, 1, 1]);
  const { projected } = await bayes({ fields: ["a", "b", "c"] }, rows);
  expectNear(
    projected,
    upTo(3).map((i) => Math.atanh(sum(rows.map((row) => row[i])) / 13)),
    1e-8,
  );
});

it.each([
  ["poisson", "count\n1\n2.5\n", {}, /line 3: the value is 2.5, but must be a count/],
  ["trinomial", [1, 2, 3], {}, /row 3: the value is 3, but must be a whole number from 0 to 2/],
  ["normal", "a,b\n1,2\n3,4\n", {}, /one column is wanted, but there are "a", "b"/],
  ["normal", [1, 1, 1, 1], {}, /all equal/],
  [
    "bernoulli",
    [
      [0, 1],
      [1, 1],
    ],
    {},
    /2 columns, but the family takes 1/,
  ],
  ["product-spins", [[1, 1, 1, 1, -1]], {}, /at most 4/],
  ["poisson", [1], { connection: 1, logPrior: () => 0 }, /only one of them/],
  ["poisson", [1], { logPrior: () => NaN }, /the prior is positive/],
  [{ fields: ["a*b"] }, [1, -1, 1], {}, /parameters all change the distribution/],
])("refuses bad input, case %#", async (family, data, options, message) => {
  const error = await bayes(family, data, options).catch((each) => each);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
