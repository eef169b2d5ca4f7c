// Work that is kept in a folder: resuming, shards, extension, and what is refused.

import { Incomplete, InputError, draw, merge, solve, solveBatch, sweep } from "alphafield";
import fc from "fast-check";
import { randomUUID } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { expectClose, onBothBackends } from "./support/backends.ts";
import { commandLine } from "./support/cli.ts";
import { piecesIn, rowsIn, snapshot } from "./support/folders.ts";
import { needle } from "./support/models.ts";
import { oracle } from "./support/oracle.ts";
import { drawAll, expectObservables } from "./support/sweeps.ts";

const { cwd } = commandLine();
const fresh = () => join(cwd, randomUUID());
const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

const SPEC = {
  n: [5, 8],
  alpha: 0.4,
  floor: 1,
  methods: "callen",
  observables: "logZ,binder",
  samples: 3000,
};

/** What does not depend on the run. */
const numbersOf = ({ seconds: _seconds, warnings: _warnings, ...rest }) => rest;

/** Aborts once this share of the work is done. */
function stoppingAt(share) {
  const controller = new AbortController();
  return {
    signal: controller.signal,
    onProgress: (done) => done >= share && controller.abort(new Error("stopped")),
  };
}

/** Runs every shard, again where a further pass is needed. Returns the number of rounds too. */
async function byShards(count, out, run) {
  for (let rounds = 1; rounds < 9; rounds++) {
    for (let index = 0; index < count; index++) await run({ out, shard: `${index}/${count}` });
    const merged = await merge(out).catch((error) =>
      error instanceof Incomplete ? undefined : Promise.reject(error),
    );
    if (merged) return { merged, rounds };
  }
  throw new Error("the shards never finished");
}

onBothBackends("a sweep's folder", (backend) => {
  it("gives the result of one run in memory, for any number of shards", async () => {
    const { cells } = await sweep(SPEC, { backend });
    for (const count of [1, 2, 7, 100]) {
      const { merged, rounds } = await byShards(count, fresh(), (options) =>
        sweep(SPEC, { backend, ...options }),
      );
      expect([merged.cells, merged.backend, rounds]).toEqual([cells, backend, 1]);
    }
  });

  it("resumes, and computes only what is missing", async () => {
    const out = fresh();
    await expect(sweep(SPEC, { backend, out, ...stoppingAt(0.6) })).rejects.toThrow("stopped");
    const before = snapshot(join(out, "pieces"), true);
    expect(piecesIn(out).length).toBeGreaterThan(3);
    expect(existsSync(join(out, "summary.json"))).toBe(false);
    expect((await failureOf(merge(out))).message).toMatch(/lacks \d+ of \d+ pieces: run its command again/);
    // The backend is the folder's.
    const result = await sweep(SPEC, { out });
    expect([result.cells, result.backend]).toEqual([(await sweep(SPEC, { backend })).cells, backend]);
    expect(snapshot(join(out, "pieces"), true)).toMatchObject({
      ...before,
      "shards.json": expect.anything(),
    });
  });

  it("is extended by more samples, with each row once", async () => {
    const out = fresh();
    const spec = { ...SPEC, n: 3, rows: true, backend, out };
    for (const samples of [1, 700, 40_001]) {
      const { cells } = await sweep(spec, { samples });
      expect(cells).toEqual((await sweep(SPEC, { n: 3, samples, backend })).cells);
      expect((await rowsIn(out)).map(({ sample }) => Number(sample))).toEqual([...Array(samples).keys()]);
    }
    expect((await failureOf(sweep(spec, { samples: 700 }))).message).toMatch(/already holds 40001 samples/);
    expect((await merge(out)).cells[0].samples).toBe(40_001);
  });

  it("has a row for each sample, with its values and its exact means", async () => {
    const out = fresh();
    const spec = { alpha: 2, offset: -4, samples: 30, methods: "callen", observables: "logZ" };
    const { cells } = await sweep(spec, { n: [2, 4], backend, out, means: true });
    const rows = await rowsIn(out);
    expect(Object.keys(rows[0]).join()).toBe(
      "cell,n,alpha,beta,mu,variance,sample,logZ,err_callen,mean_0,mean_1,mean_2,mean_3",
    );
    expect(cells[1].invalid).toBeGreaterThan(0);
    const expected = [2, 4].flatMap((n) => drawAll({ ...spec, n }).map(oracle));
    rows.forEach((row, k) => {
      const values = [row.logZ, row.mean_0, row.mean_1, row.mean_2, row.mean_3];
      const wanted = expected[k] ? [expected[k].logZ, ...expected[k].means] : [];
      expect(row).toMatchObject({ cell: Math.floor(k / 30), alpha: 2, sample: BigInt(k % 30) });
      expectClose(values.slice(0, wanted.length), wanted, 1e-4);
      expect(values.slice(wanted.length).every(Number.isNaN)).toBe(true);
    });
    const errors = rows
      .slice(30)
      .map((row) => row.err_callen)
      .filter(Number.isFinite);
    expectClose(errors.reduce((sum, each) => sum + each) / errors.length, cells[1].errors.callen.mean, 1e-12);
  });
});

it("gives one result after any history of interruptions, shards and extensions", async () => {
  const spec = { n: [3, 6], graph: "chain", observables: "energy,absM", backend: "cpu" };
  const steps = fc.array(
    fc.record({
      more: fc.nat(4000),
      count: fc.integer({ min: 1, max: 5 }),
      index: fc.nat(),
      stop: fc.nat(15),
    }),
    { maxLength: 5 },
  );
  await fc.assert(
    fc.asyncProperty(steps, async (history) => {
      const out = fresh();
      let samples = 1;
      for (const { more, count, index, stop } of history) {
        const options = {
          out,
          samples: (samples += more),
          shard: `${index % count}/${count}`,
          ...stoppingAt(stop / 10),
        };
        expect((await failureOf(sweep(spec, options)))?.message ?? "stopped").toBe("stopped");
      }
      expect((await sweep(spec, { out, samples })).cells).toEqual((await sweep(spec, { samples })).cells);
    }),
    { seed: 2, numRuns: 20 },
  );
});

describe("a folder", () => {
  const spec = { ...SPEC, backend: "cpu" };

  it("names the shards that are missing, and has no summary until they are in", async () => {
    const out = fresh();
    expect(await sweep(spec, { out, shard: "1/4" })).toMatchObject({
      complete: false,
      missingShards: [0, 2, 3],
    });
    await sweep(spec, { out, shard: "3/4" });
    const error = await failureOf(merge(out));
    expect(error).toBeInstanceOf(Incomplete);
    expect([error.missingShards, error.message]).toEqual([[0, 2], expect.stringMatching(/shards 0, 2 of 4/)]);
    expect(readdirSync(out).toSorted()).toEqual(["pieces", "spec.json"]);
  });

  it("takes shards that ran in folders of their own and were copied together", async () => {
    const [one, other] = [fresh(), fresh()];
    await sweep(spec, { out: one, shard: "0/2" });
    await sweep(spec, { out: other, shard: "1/2" });
    cpSync(other, one, { recursive: true });
    expect((await merge(one)).cells).toEqual((await sweep(spec)).cells);
  });

  it.each([
    [{ seed: 1 }, /holds a different sweep, where seed is 0 and not 1/],
    [{ n: [5, 9] }, /n is \[5, 8\] and not \[5, 9\]/],
    [{ methods: "bp" }, /methods is/],
    [{ rows: true }, /rows is missing and not true/],
    [{ backend: "gpu" }, /on the backend cpu and not gpu/],
  ])("refuses the different sweep %o, and changes nothing", async (change, message) => {
    const out = fresh();
    await sweep(spec, { out, samples: 9 });
    const before = snapshot(out, true);
    const error = await failureOf(sweep(spec, { out, samples: 99, ...change }));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(snapshot(out, true)).toEqual(before);
  });

  it("is claimed by one of two different sweeps that start together", async () => {
    const out = fresh();
    const outcomes = await Promise.allSettled([0, 1].map((seed) => sweep(spec, { out, seed })));
    const [winner, ...others] = outcomes.flatMap(({ value }) => value ?? []);
    expect(others).toEqual([]);
    expect((await merge(out)).cells).toEqual((await sweep(spec, { seed: winner.spec.seed })).cells);
  });

  it("may hold other files, but none that it would replace", async () => {
    const out = fresh();
    mkdirSync(out);
    writeFileSync(join(out, "summary.csv"), "mine");
    expect((await failureOf(sweep(spec, { out }))).message).toMatch(
      /holds summary.csv but no pieces\/manifest.json/,
    );
    expect((await failureOf(sweep(spec, { out: join(out, "summary.csv") }))).message).toMatch(
      /it is not a folder/,
    );
    expect(snapshot(out)).toEqual({ "summary.csv": "mine" });
    cpSync(join(out, "summary.csv"), join(out, "notes.txt"));
    rmSync(join(out, "summary.csv"));
    await sweep(spec, { out, samples: 9 });
    expect(snapshot(out)["notes.txt"]).toBe("mine");
    expect((await failureOf(solve({ fields: [1] }, { out }))).message).toMatch(/holds the results of sweep/);
  });

  it("computes a damaged piece or a lost file of rows again, and never merges without it", async () => {
    const out = fresh();
    const { cells } = await sweep(spec, { out, rows: true });
    const [cut, changed] = piecesIn(out)
      .slice(2)
      .map((name) => join(out, "pieces", name));
    writeFileSync(cut, readFileSync(cut).subarray(0, 500));
    expect(await failureOf(merge(out))).toBeInstanceOf(Incomplete);
    writeFileSync(changed, readFileSync(changed, "utf8").replace('"invalid":0', '"invalid":1'));
    rmSync(join(out, "rows", readdirSync(join(out, "rows")).at(-1)));
    expect((await sweep(spec, { out, rows: true })).cells).toEqual(cells);
    expect(await rowsIn(out)).toHaveLength(2 * spec.samples);
  });

  it("refuses a piece of another sweep", async () => {
    const [out, other] = [fresh(), fresh()];
    await sweep(spec, { out });
    await sweep(spec, { out: other, seed: 1 });
    cpSync(...[other, out].map((folder) => join(folder, "pieces", piecesIn(out)[1])));
    expect((await failureOf(merge(out))).message).toMatch(/is from a different sweep/);
  });
});

onBothBackends("an enumeration's folder", (backend) => {
  const spins = draw({ n: 25, scaled: true, alpha: 0.3, floor: 1 });

  it.each([
    ["spins", spins, { with: "correlations,escort,thermodynamics" }, 1],
    ["a list of laws", spins, { alpha: "0.5,1", beta: "-1,2" }, 1],
    ["a floor with evidence", spins, { evidence: [[3, 1]] }, 3],
    ["the lowest states and the density", spins, { states: 3, with: "density" }, 3],
    ["Potts variables", draw({ n: 15, potts: 3, alpha: 0.3, floor: 1 }), {}, 1],
    ["a floor whose extreme the search misses", needle(spins), {}, 2],
  ])("gives the result of one run in memory from shards, for %s", async (_, model, more, passes) => {
    const options = { backend, method: "enumerate", ...more };
    const expected = await solveBatch([model], options);
    const { merged, rounds } = await byShards(3, fresh(), (store) =>
      solveBatch([model], { ...options, ...store }),
    );
    expect(merged.map(numbersOf)).toEqual(expected.map(numbersOf));
    expect(rounds).toBeLessThanOrEqual(passes);
    expect(rounds > 1).toBe(passes > 1);
  });

  it("resumes, and is put together with no summary and no device", async () => {
    const out = fresh();
    const model = draw({ n: 17, potts: 3, alpha: 0.3, floor: 1 });
    const expected = numbersOf(await solve(model, { backend }));
    await expect(solve(model, { backend, out, ...stoppingAt(0.3) })).rejects.toThrow("stopped");
    expect(piecesIn(out).length).toBeGreaterThan(0);
    expect((await failureOf(solve(model, { out, beta: 2 }))).message).toMatch(/different solve, where beta/);
    expect((await failureOf(solve(draw({ n: 3 }), { out }))).message).toMatch(
      /different solve, with other model/,
    );
    expect(numbersOf(await solve(model, { out }))).toEqual(expected);
    rmSync(join(out, "summary.json"));
    expect((await merge(out)).map(numbersOf)).toEqual([expected]);
  });
});

it.each([
  [[{ fields: [1] }, { fields: [1] }], {}, /one model, but there are 2/],
  [[{ fields: [1] }], { method: "gibbs" }, /the method cannot be gibbs/],
  [[{ fields: Array(65).fill(1) }], {}, /stops at 2\^64 states/],
])("refuses to keep what is not one enumeration, and makes no folder", async (models, options, message) => {
  const out = fresh();
  expect((await failureOf(solveBatch(models, { out, ...options }))).message).toMatch(message);
  expect(existsSync(out)).toBe(false);
});

// test/folders/README.md says how these were made. They are never changed.
describe("folders of format 1", () => {
  function copyOf(name) {
    const out = fresh();
    cpSync(join("test/folders/format-1", name), out, { recursive: true });
    return { out, summary: JSON.parse(snapshot(out)["summary.json"] ?? "{}") };
  }

  it("merge to the summary that they hold", async () => {
    const { out, summary } = copyOf("sweep");
    rmSync(join(out, "summary.json"));
    expect(await merge(out)).toEqual({ ...summary, seconds: expect.any(Number) });
    expect(await rowsIn(out)).toHaveLength(24);
    const histograms = copyOf("histograms");
    expect((await merge(histograms.out)).cells).toEqual(histograms.summary.cells);
  });

  it("are extended", async () => {
    const { out, summary } = copyOf("sweep");
    const { cells } = await sweep(summary.spec, { out, samples: 40 });
    const { cells: listed, ...spec } = { ...summary.spec, out, samples: 40 };
    cells.forEach((cell, k) => expectObservables(cell, drawAll({ ...spec, cells: [listed[k]] }), 1e-10));
    expect(await rowsIn(out)).toHaveLength(80);
  });

  it("resume an enumeration from its pieces", async () => {
    const { out } = copyOf("half-solved");
    expect((await failureOf(merge(out))).missingShards).toEqual([1]);
    const model = draw({ n: 24, scaled: true, alpha: 0.3, floor: 1 });
    const [found, expected] = [
      await solve(model, { out, shard: "1/2" }),
      await solve(model, { backend: "cpu" }),
    ];
    expectClose([found.logZ, ...found.means], [expected.logZ, ...expected.means], 1e-12);
  });
});
