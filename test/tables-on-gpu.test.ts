// The kernels for tables against their CPU twins, which the other files hold to independent answers.

import { solve, solveBatch } from "alphafield";
import { expect, it } from "vitest";
import { expectClose, onGpu } from "./support/backends.ts";
import { tables } from "./support/models.ts";
import { naive } from "./support/naive.ts";

const LAWS = [
  { alpha: -3, floor: 1 },
  { alpha: 0.3, floor: 1 },
  { alpha: 0.3, offset: -2 },
  { alpha: 0.999999, offset: 2, beta: -1 },
  { alpha: 1 },
  { alpha: 1.5, floor: 2 },
];

const modelsWith = (forbidden) =>
  LAWS.flatMap((law, k) =>
    [0, 1, 2].map((seed) => ({
      ...tables([3, 2, 4, 2, 3], 6 + seed, 3 * k + seed, { forbidden, scale: 0.7 }),
      ...law,
    })),
  ).filter(naive);

onGpu("the approximations on tables", (backend) => {
  it.each(
    [
      { method: "projection", restarts: 1 },
      { method: "gradient", stepSizes: "0.3,0.6", restarts: 2, steps: 6 },
      { method: "callen", steps: 5 },
      { method: "bp" },
      { method: "gibbs", steps: 40, replicas: 4 },
    ].flatMap((options) => [0, 0.1].map((forbidden) => [options, forbidden])),
  )("match the CPU's under %o, with a share %d forbidden", async (options, forbidden) => {
    const models = modelsWith(forbidden);
    const [found, wanted] = await Promise.all(
      [backend, "cpu"].map((each) => solveBatch(models, { ...options, backend: each })),
    );
    expect(found.map((each) => each.backend)).toEqual(models.map(() => backend));
    expect(found.map(({ converged }) => converged)).toEqual(wanted.map(({ converged }) => converged));
    const numbersOf = ({ marginals, error = [], G = 0 }) => [...marginals.flat(), ...error.flat(), G];
    found.forEach((each, k) => expectClose(numbersOf(each), numbersOf(wanted[k]), 1e-4));
  });

  const tableOver = (count) => ({
    scope: [...Array(count).keys()],
    table: Array.from({ length: 2 ** count }, (_, k) => Math.sin(k)),
  });

  it.each([
    ["a table of 11 variables", backend, { cardinalities: Array(11).fill(2), factors: [tableOver(11)] }],
    ["a table of 12 variables", "cpu", { cardinalities: Array(12).fill(2), factors: [tableOver(12)] }],
    ["many states in no table", "cpu", { cardinalities: [2, 2, 2 ** 16], factors: [tableOver(2)] }],
  ])("keep a thread's step short: %s runs on the %s", async (_, wanted, model) => {
    expect((await solve(model, { method: "bp", steps: 2, backend })).backend).toBe(wanted);
  });
});
