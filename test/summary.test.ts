import fc from "fast-check";
import { expect, it } from "vitest";
import { Summary } from "../src/math/summary.ts";
import { Tally, Total } from "../src/sweeps/results/tally.ts";
import { expectClose } from "./support/backends.ts";
import { generator } from "./support/models.ts";
import { statisticsOf } from "./support/oracle.ts";

function summarise(...batches) {
  const summary = new Summary();
  for (const batch of batches) summary.add(Float64Array.from(batch));
  return summary;
}

const SHAPES = {
  "a narrow peak far from zero": (u) => 1e4 + u,
  "a heavy tail": (u) => 0.03 / u ** 1.5,
  "both signs": (u) => Math.log(u / (1 - u)) - 0.3,
  "exact zeros among the rest": (u) => Math.max(u - 0.2, 0),
};

it.each(Object.entries(SHAPES))("summarises a long stream with %s", (_, shape) => {
  const uniform = generator(1);
  const values = Array.from({ length: 200_000 }, () => shape(uniform()));
  const expected = statisticsOf(values);
  const pieces = [values.slice(0, 9), values.slice(9, 70_000), values.slice(70_000)];
  const merged = new Summary();
  for (const piece of pieces) merged.merge(summarise(piece).save());

  const whole = summarise(values).statistics();
  expect(summarise(...pieces).statistics()).toEqual(whole);
  expect(merged.statistics().median).toBe(whole.median);
  for (const found of [whole, merged.statistics()]) {
    expectClose(found.mean, expected.mean, 1e-12 * Math.abs(expected.mean));
    expectClose(found.sd, expected.sd, 1e-10 * expected.sd);
    // The median's own sampling error is 0.0011 in rank.
    expectClose(values.filter((value) => value < found.median).length / values.length, 0.5, 2e-4);
  }
});

it("is exact on a short stream, and skips missing values", () => {
  const value = fc.oneof(fc.integer({ min: -1000, max: 1000 }), fc.constant(NaN));
  fc.assert(
    fc.property(fc.array(value), (extra) => {
      const values = [3, 8, ...extra];
      const expected = statisticsOf(values.filter(Number.isFinite));
      const found = summarise(values).statistics();
      for (const key in expected) expectClose(found[key], expected[key], 1e-9);
    }),
    { seed: 3 },
  );
});

it.each([0, -0, 0.1, -7])("gives a long constant stream of %d no spread", (value) => {
  const found = summarise(Array.from({ length: 40_000 }, (_, k) => (k % 9 ? value : NaN))).statistics();
  expectClose([found.mean, found.median, found.sd, found.count], [value, value, 0, 35_555], 0);
});

it("has no spread for one value", () => {
  expect(summarise([4]).statistics()).toEqual({ mean: 4, sd: null, se: null, median: 4, count: 1 });
});

it("tallies past a chunk's end alike in batches of any size", async () => {
  const total = 2 ** 22 + 50_000;
  const values = new Float32Array(total).map((_, k) => k % 1000);
  async function tallyBy(size) {
    const tally = new Tally({ plans: [], observables: ["logZ"] }, { first: 0, count: total });
    for (let first = 0; first < total; first += size) {
      const column = values.subarray(first, first + size);
      await tally.add({ count: column.length, columns: [column], invalid: 0, unconverged: [] });
    }
    const all = new Total();
    all.add(await tally.close());
    return all.outcome({ methods: [], observables: ["logZ"] }, {});
  }
  const [coarse, fine] = await Promise.all([3_000_000, 77_777].map(tallyBy));
  expect(fine).toEqual(coarse);
  expect(fine.observables.logZ.count).toBe(total);
  expectClose(fine.observables.logZ.mean, values.reduce((sum, value) => sum + value, 0) / total, 1e-9);
});
