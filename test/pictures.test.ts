// What the library works out for figures and tables.

import { compare, couplingsOf, solve, spectrumOf, sweep, toCsv } from "alphafield";
import { expect, it } from "vitest";
import { errOf, expectClose, onBothBackends } from "./support/backends.ts";
import { glass, uniformModel } from "./support/models.ts";
import { naive } from "./support/naive.ts";
import { sum } from "./support/pairs.ts";

it("scores one solution against another", async () => {
  const model = { ...glass(6, 1), alpha: 0.5, floor: 1 };
  const [truth, estimate] = [await solve(model), await solve(model, { method: "callen" })];
  expectClose(compare(truth, estimate).error, errOf(estimate.means, truth.means), 1e-12);
  const symmetric = { ...uniformModel(4, 2) };
  const [zero, broken] = [await solve(symmetric), await solve(symmetric, { method: "projection" })];
  expect(compare(zero, broken)).toMatchObject({
    absolute: true,
    error: expect.closeTo(Math.abs(broken.means[0]), 6),
  });
});

it.each([{ alpha: 0.2, beta: 0.7 }, { alpha: 0.2, beta: -0.7 }, { alpha: 1 }, { alpha: 2, floor: 0.1 }])(
  "lays the law %o over the density of states",
  async (law) => {
    const model = { ...uniformModel(6, 1, 0.5), ...law };
    const { bins, weights, cutOff, statesCutOff } = spectrumOf(await solve(model, { with: "density" }));
    const { levels } = naive(model);
    const within = ({ from, to }) => levels.filter(({ energy }) => energy >= from && energy < to);
    expectClose(
      bins.map(({ states }) => states),
      bins.map((bin) => within(bin).length / 64),
      1e-14,
    );
    expectClose(
      bins.map(({ probability }) => probability),
      bins.map((bin) => sum(within(bin).map(({ probability }) => probability))),
      1e-12,
    );
    const ends = [levels[0], levels.at(-1)].map(({ probability }) => probability);
    expectClose(
      [weights[0][1], weights.at(-1)[1]],
      ends.map((each) => each / Math.max(...ends)),
      1e-12,
    );
    expect(statesCutOff).toBe(levels.filter(({ probability }) => probability === 0).length / 64);
    expectClose(cutOff ?? 0, statesCutOff > 0 ? 1 / (0.4 * law.beta) : 0, 1e-12);
  },
);

it("finds the couplings of spins, bits and tables", () => {
  const model = glass(4, 2);
  const flat = (file, count) =>
    couplingsOf(file, count)
      .couplings.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])
      .flat();
  const wanted = model.couplings
    .map(([i, j, J]) => [Math.min(i, j), Math.max(i, j), J])
    .toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  const asFactors = {
    vartype: "spin",
    factors: model.couplings.map(([i, j, J]) => ({ scope: [i, j], table: [J, -J, -J, J] })),
  };
  for (const file of [model, { ...model, vartype: "binary" }, asFactors])
    expectClose(flat(file), wanted.flat(), 1e-14);
  expectClose(flat(model, 2), wanted[0], 0);
  expectClose(
    flat({ cardinalities: [2, 2], factors: [{ scope: [1, 0], table: [0, 1, 2, 8] }] }),
    [0, 1, 5],
    1e-14,
  );
  expectClose(
    flat({ cardinalities: [3, 3], factors: [{ scope: [0, 1], table: [2, 0, 0, 0, 2, null, 0, 0, 2] }] }),
    [0, 1, 2],
    1e-14,
  );
});

it("writes the marginals of k states as CSV", async () => {
  const solution = await solve({ labels: ["-a"], cardinalities: [4] });
  expect(await toCsv([solution])).toContain(
    `method,alpha,beta,variable,state,probability\nenumerate,1,1,"'-a",0,0.25\n`,
  );
});

onBothBackends("a sweep that is watched", (backend) => {
  it("shows every cell as it grows, and ends with the same statistics", async () => {
    const spec = {
      n: [3, 4],
      alpha: 0.5,
      floor: 1,
      methods: "callen",
      observables: "logZ,binder",
      samples: 3000,
      backend,
    };
    const partials = [];
    const [watched, plain] = [
      await sweep(spec, { onPartial: (result) => partials.push(result) }),
      await sweep(spec),
    ];
    expect(partials[0].cells.map(({ samples, errors }) => [samples, errors.callen.count])).toEqual([
      [expect.any(Number), partials[0].cells[0].samples],
      [0, 0],
    ]);
    expect(partials[0].cells[0].samples).toBeLessThan(100);
    const numbers = ({ cells }) =>
      cells.flatMap(({ errors, observables, binder }) =>
        [errors.callen, observables.logZ, binder].flatMap(Object.values),
      );
    expectClose(numbers(watched), numbers(plain), 1e-10);
  });
});
