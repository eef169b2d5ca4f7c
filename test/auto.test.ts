// What `auto` does beyond the exact methods, and sweeps of models too large to enumerate.

import { draw, solve, solveBatch, sweep } from "alphafield";
import { describe, expect, it } from "vitest";
import { Case } from "../src/approximate/case.ts";
import { Survey } from "../src/approximate/survey.ts";
import { checkModel } from "../src/formats/check-model.ts";
import { Job } from "../src/jobs/job.ts";
import { lawOf } from "../src/models/law.ts";
import { errOf, expectClose, onBothBackends } from "./support/backends.ts";
import { binomialSolution, generator, glass, lattice, tables, uniformModel } from "./support/models.ts";

const backend = "cpu";

const coverage = ({ means, error }, truth) =>
  means.filter((mean, i) => Math.abs(mean - truth[i]) <= error[i]).length / means.length;

describe("auto", () => {
  it.each([
    ["cumulant", 70, 0.002, 0.3, { alpha: 0.4, offset: 40 }],
    ["bp", 120, 0.003, 0.3, { alpha: 0.98, offset: 0 }],
    ["gibbs", 70, 0.002, 0.3, { alpha: 1.5, offset: -40 }],
    // Belief propagation settles on one of two modes, and the check catches it.
    ["gibbs", 110, 0.02, 0.004, { alpha: 1, offset: 0 }],
  ])(
    "answers by %s on %d uniform spins, with an error that covers the truth",
    async (method, n, coupling, field, law) => {
      const found = await solve({ ...uniformModel(n, coupling, field), ...law }, { backend });
      expect(found).toMatchObject({ method, exact: false, converged: true });
      expect(found.warnings[0]).toMatch(/no exact method is quick/);
      const { means } = binomialSolution(n, coupling, field, law);
      expect(coverage(found, means)).toBeGreaterThanOrEqual(0.9);
      expect(errOf(found.means, means)).toBeLessThan(0.05);
    },
  );

  it("keeps the order of a batch in which only some models are quick", async () => {
    const models = [glass(5, 1), uniformModel(70, 0.002, 0.3), lattice(1, 100, 1)];
    const solutions = await solveBatch(models, { backend, alpha: "0.4,0.5", offset: 200 });
    expect(solutions.map(({ method, alpha }) => `${method} ${alpha}`)).toEqual(
      ["enumerate", "cumulant", "eliminate"].flatMap((method) => [`${method} 0.4`, `${method} 0.5`]),
    );
  });

  it("estimates a floor by search, and reports the offset that it used", async () => {
    // In these signs every pair wants to differ, so the lowest E is that of the state itself.
    const signs = Array.from({ length: 80 }, generator(1)).map((each) => (each < 0.5 ? -1 : 1));
    const couplings = uniformModel(80, 1).couplings.map(([i, j]) => [i, j, -0.01 * signs[i] * signs[j]]);
    const found = await solve(
      { fields: signs.map((sign) => -0.1 * sign), couplings, alpha: 0.5, floor: 1 },
      { backend },
    );
    expect(found.floorEstimated).toBe(true);
    expectClose(found.offset, 0.01 * couplings.length + 8, 1e-9);
  });

  it("estimates the floor of a large model even if evidence leaves few variables", async () => {
    const evidence = Array.from({ length: 66 }, (_, i) => [i, 1]);
    const model = { ...glass(70, 1, { scale: 0.1 }), alpha: 0.5, evidence };
    const found = await solve(model, { backend, floor: 1 });
    expect(found).toMatchObject({ exact: false, floorEstimated: true });
    expect(coverage(found, (await solve(model, { offset: found.offset })).means)).toBe(1);
  });

  it("meets a tolerance", async () => {
    const found = await solve({ ...uniformModel(70, 0.002, 0.3), alpha: 0.9 }, { backend, tolerance: 0.004 });
    expect(Math.max(...found.error)).toBeLessThanOrEqual(0.004);
  });

  it("approximates a large model of tables", async () => {
    const model = { ...tables(Array(45).fill(3), 400, 1, { order: 2, scale: 0.1 }), alpha: 0.9 };
    const found = await solve(model, { backend });
    expect(found).toMatchObject({ method: "gibbs", converged: true, means: undefined });
    expect(found.error.map((bars) => bars.length)).toEqual(model.cardinalities);
  });

  it("refuses what only an exact method gives, as does the method exact", async () => {
    const model = uniformModel(70, 0.01);
    await expect(solve(model, { backend, with: "escort" })).rejects.toThrow(/marginals alone/);
    await expect(solve(model, { backend, with: "logZ" })).rejects.toThrow(/marginals alone/);
    await expect(solve(model, { backend, method: "projection", with: "divergence" })).rejects.toThrow(
      /leave out the divergence/,
    );
    await expect(solve(model, { backend, method: "exact" })).rejects.toThrow(/method auto/);
  });
});

it("revises an estimated floor, or refuses an offset, when sampling passes the search", async () => {
  const { model } = checkModel(glass(70, 1, { scale: 0.1 }));
  async function caseUnder(settings) {
    const law = lawOf({ alpha: 2, ...settings });
    const survey = new Survey(new Job({ backend }), model, [law], true);
    await survey.search();
    return new Case(survey, law, 0, undefined);
  }
  const floored = await caseUnder({ floor: 1, beta: -2 });
  const { offset } = floored.setting.peak;
  expect(floored.revise({ highest: floored.problem.top })).toBe(false);
  expect(floored.revise({ highest: floored.problem.top + 3 })).toBe(true);
  expectClose(floored.setting.peak.offset, offset - 3, 1e-9);
  const fixed = await caseUnder({ offset, beta: -2 });
  expect(() => fixed.revise({ highest: fixed.problem.top + 3 })).toThrow(/every bracket must be positive/);
});

onBothBackends("a sweep with another reference", (backend) => {
  const cell = { n: 12, alpha: 0.8, floor: 1, beta: -0.8, samples: 6 };
  const observables = "energy,groundEnergy,offset,m,qEA";

  it("gives the observables m and qEA of the means", async () => {
    const { cells } = await sweep({ ...cell, samples: 1, observables: "m,qEA" }, { backend });
    const { means } = await solve(draw(cell));
    const mean = (of) => means.reduce((sum, each) => sum + of(each), 0) / means.length;
    expectClose(
      [cells[0].observables.m.mean, cells[0].observables.qEA.mean],
      [mean((x) => x), mean((x) => x * x)],
      1e-6,
    );
  });

  it("finds by sampling what enumeration finds, and says how noisy that is", async () => {
    const spec = { ...cell, observables, methods: "projection,cumulant,bp,gibbs" };
    const [exact] = (await sweep(spec, { backend })).cells;
    const {
      cells: [sampled],
      warnings,
    } = await sweep({ ...spec, reference: "gibbs", referenceSteps: 2048 }, { backend });
    expect([exact.reference, exact.noise, sampled.reference]).toEqual(["enumerate", undefined, "gibbs"]);
    expect(warnings).toEqual([expect.stringMatching(/estimated by a search/)]);
    const tolerances = { energy: 0.05, groundEnergy: 1e-4, offset: 1e-4, m: 2e-3, qEA: 1e-3 };
    for (const [name, tolerance] of Object.entries(tolerances))
      expectClose(sampled.observables[name].mean, exact.observables[name].mean, tolerance);
    expect(sampled.noise.mean).toBeLessThan(0.03);
    for (const name of Object.keys(exact.errors))
      expectClose(sampled.errors[name].mean, exact.errors[name].mean, sampled.noise.mean);
    // The reference has random numbers of its own.
    expect(sampled.errors.gibbs.mean).toBeGreaterThan(sampled.noise.mean / 4);
  });

  it("samples by default beyond 48 spins, where there is no logZ", async () => {
    const { cells, warnings } = await sweep(
      { n: 70, alpha: 0.9, scaled: true, samples: 2, methods: "bp", referenceSteps: 128 },
      { backend },
    );
    expect(cells[0]).toMatchObject({
      reference: "gibbs",
      invalid: 0,
      observables: { logZ: { count: 0 }, energy: { count: 2 } },
    });
    expect(warnings).toEqual([expect.stringMatching(/gives no logZ/)]);
    expect(cells[0].errors.bp.mean).toBeLessThan(cells[0].noise.mean);
  });

  it.each(["projection", "cumulant", "bp"])(
    "reports the observables of %s alone, on the models that draw gives",
    async (reference) => {
      const spec = { n: 150, alpha: 0.9, offset: 30, scaled: true, seed: 5 };
      const { cells } = await sweep({ ...spec, samples: 2, reference, observables: "qEA" }, { backend });
      const solutions = await solveBatch(
        [0, 1].map((sample) => draw(spec, { sample })),
        { method: reference, backend: "cpu" },
      );
      expectClose(
        cells[0].observables.qEA.mean,
        solutions.flatMap(({ means }) => means).reduce((sum, x) => sum + (x * x) / 300, 0),
        1e-5,
      );
    },
  );
});

it("refuses to enumerate a sweep beyond 64 spins, or an option that no method takes", async () => {
  await expect(sweep({ n: 65, reference: "enumerate" })).rejects.toThrow(/choose the reference gibbs/);
  await expect(sweep({ n: 5, methods: "bp", stepSizes: 2 })).rejects.toThrow(
    /stepSizes is for the method gradient/,
  );
});
