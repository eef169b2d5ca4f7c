import { bayes } from "alphafield";
import fc from "fast-check";
import { expect, it } from "vitest";
import { expectClose } from "./support/backends.ts";
import { sum, upTo } from "./support/pairs.ts";
import { bruteForce } from "./support/posteriors.ts";

const { PI, sin, cos, exp } = Math;

/** Independent spins. The outcome has a bit for each, which is 1 for +1. */
const spinsWith = (size, theta, more) => ({
  parameters: ["u", "v"].slice(0, size),
  ambient: { statistics: upTo(2 ** size).map((x) => upTo(size).map((i) => 2 * ((x >> i) & 1) - 1)) },
  theta,
  ...more,
});

const rowsWith = (rows, means) =>
  upTo(rows).map((k) => sum(means.map((mean, i) => (k < Math.round((rows * (1 + mean)) / 2) ? 2 ** i : 0))));

const SQUARE = { theta: ([u]) => [u.pow(2)], fieldsAt: ([u]) => [u * u], box: [[-6, 6]], means: [0.6] };
const CUBIC = {
  theta: ([u]) => [u.pow(3).sub(u.mul(2))],
  fieldsAt: ([u]) => [u ** 3 - 2 * u],
  box: [[-3, 3]],
  means: [0.4],
};
const WAVE = {
  theta: ([u]) => [u.mul(7).sin().add(u.mul(0.1))],
  fieldsAt: ([u]) => [sin(7 * u) + 0.1 * u],
  box: [[0, 6]],
  bounded: true,
  means: [0.3],
};
const SQUARES = {
  theta: ([u, v]) => [u.pow(2), v.pow(2).add(u.mul(0.3))],
  fieldsAt: ([u, v]) => [u * u, v * v + 0.3 * u],
  box: [
    [-1.5, 1.5],
    [-1.5, 1.5],
  ],
  means: [0.5, 0.7],
};
const POLAR = {
  theta: ([u, v]) => [u.mul(v.cos()), u.mul(v.sin())],
  fieldsAt: ([u, v]) => [u * cos(v), u * sin(v)],
  box: [
    [-2, 2],
    [0, 2.5 * PI],
  ],
  bounded: true,
  means: [0.5, 0.4],
};

async function expectBruteForce(each, tolerance = 1e-7) {
  const { theta, fieldsAt, box, bounded, means, rows, connection, logPrior } = each;
  const family = spinsWith(box.length, theta, bounded && { bounds: box });
  const found = await bayes(family, rowsWith(rows, means), { connection, logPrior });
  const wanted = bruteForce({ ...each, cells: box.length === 1 ? 60_000 : 600 });
  wanted.posterior.forEach(({ mean, sd, below }, a) => {
    const { interval, median, ...moments } = found.posterior[a];
    expectClose([moments.mean, moments.sd], [mean, sd], tolerance);
    expectClose([...interval, median].map(below), [0.025, 0.975, 0.5], 1e-3);
  });
  expectClose(
    [...found.mixture.means, found.mixture.values.at(-1)],
    [...wanted.means, wanted.allUp],
    tolerance,
  );
  // Each of these families has members with any means nearby.
  expectClose(fieldsAt(found.projected).map(Math.tanh), wanted.means, tolerance);
  expectClose(fieldsAt(found.mle).map(Math.tanh), means, 1e-9);
  return found;
}

it.each([
  ["a square", { ...SQUARE, rows: 10_000 }],
  ["a square whose peaks touch", { ...SQUARE, rows: 10 }, 1e-6],
  [
    "a square under a prior that favours the far peak",
    { ...SQUARE, rows: 10_000, logPrior: ([u]) => -((u + 1) ** 2) },
  ],
  ["a cubic", { ...CUBIC, rows: 10_000 }],
  ["a cubic at α = −1", { ...CUBIC, rows: 10_000, connection: -1 }],
  ["a wave", { ...WAVE, rows: 10_000 }],
  ["a wave at α = 0.5", { ...WAVE, rows: 10_000, connection: 0.5 }],
  ["a wave under a flat prior", { ...WAVE, rows: 10_000, logPrior: () => 0 }],
  ["two squares", { ...SQUARES, rows: 2000 }],
  ["two squares at α = 1", { ...SQUARES, rows: 2000, connection: 1 }],
  ["polar coordinates", { ...POLAR, rows: 1000 }],
])("integrates every peak of %s", async (_, each, tolerance) => {
  const { warnings } = await expectBruteForce(each, tolerance);
  expect(warnings.join()).toMatch(/has \d+ peaks|^$/);
});

it("integrates both peaks of a prior", async () => {
  const logPrior = ([u]) => Math.log(exp(-((u / 0.004) ** 2)) + exp(-(((u - 0.8) / 0.004) ** 2)));
  const line = { theta: (u) => u, fieldsAt: (u) => u, box: [[-0.5, 1]] };
  await expectBruteForce({ ...line, means: [0.4], rows: 20, logPrior });
});

it("weighs the roots of any cubic by their slopes", () =>
  fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(fc.integer({ min: -9, max: 9 }), { minLength: 3, maxLength: 3 }),
      fc.constantFrom(1e-3, 1, 1e3),
      async (roots, unit) => {
        // Under a flat prior a narrow peak holds 1/|θ′|.
        const theta = ([u]) => [roots.reduce((product, root) => u.div(unit).sub(root).mul(product), 10)];
        const shares = roots.map(
          (root) => 1 / Math.abs(roots.reduce((p, other) => p * (root - other || 1), 1)),
        );
        const { posterior } = await bayes(
          spinsWith(1, theta, { start: [(roots[0] + 0.001) * unit] }),
          rowsWith(10_000, [0]),
          { logPrior: () => 0 },
        );
        expectClose(
          posterior[0].mean / unit,
          sum(roots.map((root, k) => root * shares[k])) / sum(shares),
          1e-4,
        );
      },
    ),
    { seed: 11, numRuns: 20 },
  ));

it("leaves a low peak at the start for the high one", async () => {
  // A spiral passes the rows' means once, and comes near them on every other turn.
  const spiral = spinsWith(2, ([u]) => [u.cos().mul(u).mul(0.05), u.sin().mul(u).mul(0.05)], {
    parameters: ["u"],
    bounds: [[0, 30]],
    start: [7],
  });
  const means = [cos(20), sin(20)].map(Math.tanh);
  const { mle, projected, posterior, warnings } = await bayes(spiral, rowsWith(100_000, means));
  expectClose([mle[0], projected[0], posterior[0].mean], [20, 20, 20], 1e-3);
  expect(warnings).toEqual([]);
});

it("projects onto a member that is near neither peak", async () => {
  // A figure of eight passes through the origin, halfway between the two members that the prior allows.
  const eight = spinsWith(2, ([u]) => [u.sin(), u.mul(2).sin()], {
    parameters: ["u"],
    bounds: [[-2, 2]],
    start: [1.5],
  });
  const logPrior = ([u]) => -1e4 * (u * u - (PI / 2) ** 2) ** 2;
  const { mle, projected, mixture } = await bayes(eight, rowsWith(100, [0, 0]), { logPrior });
  expectClose([...mle, ...projected, ...mixture.means], [0, 0, 0, 0], 1e-8);
});

it("gives the estimates on the side of the start, and says that there are others", async () => {
  for (const side of [-1, 1]) {
    const family = spinsWith(1, SQUARE.theta, { start: [side] });
    const { mle, projected, warnings } = await bayes(family, rowsWith(10_000, [0.6]));
    expectClose([...mle, ...projected], Array(2).fill(side * Math.sqrt(Math.atanh(0.6))), 1e-3);
    expect(warnings).toEqual([expect.stringMatching(/has 2 peaks/)]);
  }
});

it("finds the eight peaks of three squares", async () => {
  const rows = rowsWith(2000, [0.3, 0.5, 0.7]).map((x) => upTo(3).map((i) => (x >> i) & 1));
  const { posterior, mixture } = await bayes({ fields: ["a*a", "b*b", "c*c"], start: [1, 1, 1] }, rows);
  expectClose(
    posterior.map(({ mean }) => mean),
    [0, 0, 0],
    1e-6,
  );
  expectClose(
    mixture.means,
    [0.3, 0.5, 0.7].map((mean) => (mean * 2000) / 2001),
    1e-7,
  );
});

it.each([
  ["repeat for ever", spinsWith(1, ([u]) => [u.sin()]), rowsWith(10_000, [0.3]), 0, /over 200 peaks/],
  [
    "a pole of τ divides",
    {
      parameters: ["sd"],
      ambient: "normal",
      theta: ([sd]) => [sd.pow(-1), sd.pow(-2).mul(-0.5)],
      start: [1],
    },
    upTo(1000).map((k) => sin(k) + 0.001),
    0.5,
    /cannot be followed/,
  ],
])("refuses peaks that %s", async (_, family, data, connection, message) => {
  await expect(bayes(family, data, { connection })).rejects.toThrow(message);
});
