// Paths that the public interface reaches only by chance, or only on real hardware.

import { expect, it } from "vitest";
import { chooseDevice } from "../src/devices/choose.ts";
import { Pace } from "../src/devices/gpu/pace.ts";
import { checkModel } from "../src/formats/model-file.ts";
import { enumerateAll } from "../src/jobs/enumerate.ts";
import { Job } from "../src/jobs/job.ts";
import { Enumeration } from "../src/methods/enumerate.ts";
import { Landscape } from "../src/methods/landscape.ts";
import { lawOf } from "../src/models/law.ts";
import { expectClose, expectSolution, onBothBackends, onGpu } from "./support/backends.ts";
import { glass, solvedChain } from "./support/models.ts";
import { oracle } from "./support/oracle.ts";

const landscapeOf = (file) => new Landscape(checkModel(file).build(), lawOf(file));

onBothBackends("a wrong guess at the extremes", (backend, tolerance) => {
  it.each([
    { alpha: 0.3, floor: 1 },
    { alpha: 3, floor: 1e-9 },
    { alpha: 1, beta: 500 },
    { alpha: -3, offset: -30 },
  ])("is corrected under %o", async (law) => {
    const model = { ...glass(15, 2), ...law };
    const landscape = landscapeOf(model);
    // As if the search had got only a quarter of the way to each.
    landscape.top = Math.round(landscape.top / 4);
    landscape.bottom = Math.round(landscape.bottom / 4);
    const job = new Job({ backend });
    await job.start({ cost: 0 });
    const [pass] = await enumerateAll(job, [landscape], true);
    expectSolution(pass.result(), oracle(model), tolerance);
  });
});

onGpu("the block size of real hardware", () => {
  it("sums 2^30 states in one dispatch", async () => {
    const { model, means, logZ } = solvedChain(30, 2);
    const device = await chooseDevice("gpu", { cost: 0 }, () => {});
    const pass = new Enumeration(landscapeOf(model), true);
    for await (const [sum] of device.sum(pass.blocks(30))) pass.add(sum);
    expect(pass.settle()).toBe(true);
    expectClose(pass.result().means, means, 1e-5);
    expectClose(pass.result().logZ, logZ, 1e-5 * logZ);
  });
});

it("grows submissions on a fast device and shrinks them on a slow one", () => {
  const pace = new Pace();
  const { budget } = pace;
  pace.record(budget, performance.now());
  expect(pace.budget).toBe(4 * budget);

  const slow = new Pace();
  slow.record(budget, performance.now() - 100);
  expect(slow.budget).toBeLessThan(budget);
});
