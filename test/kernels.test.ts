// Paths that the public interface reaches only by chance, or only on real hardware.

import { expect, it } from "vitest";
import { chooseDevice } from "../src/devices/choose.ts";
import { Pace } from "../src/devices/gpu/pace.ts";
import { checkModel } from "../src/formats/check-model.ts";
import { Job } from "../src/jobs/job.ts";
import { enumerateSpins } from "../src/jobs/passes.ts";
import { spinLandscape } from "../src/methods/enumerate/landscape.ts";
import { SpinPass } from "../src/methods/enumerate/spins.ts";
import { meanEnergy } from "../src/methods/exact.ts";
import { asSpinModel } from "../src/models/model.ts";
import { lawOf } from "../src/models/law.ts";
import { expectClose, expectSolution, onBothBackends, onGpu } from "./support/backends.ts";
import { glass, solvedChain } from "./support/models.ts";
import { oracle } from "./support/oracle.ts";

const landscapeOf = (file) => spinLandscape(asSpinModel(checkModel(file).model), lawOf(file));

function resultOf(pass) {
  const [
    {
      peak,
      terrain: { extremes },
    },
    plain,
  ] = [pass.landscape, pass.scalars()];
  const energy = { ...extremes, mean: meanEnergy(pass.landscape.law, extremes, plain.drop) };
  return { means: pass.means(), logZ: peak.logWeight + plain.logTotal, offset: peak.offset, energy };
}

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
    landscape.terrain.top = Math.round(landscape.terrain.top / 4);
    landscape.terrain.bottom = Math.round(landscape.terrain.bottom / 4);
    const job = new Job({ backend });
    await job.start({ cost: 0 });
    const [pass] = await enumerateSpins(job, [new SpinPass(landscape, {})]);
    expectSolution(resultOf(pass), oracle(model), tolerance);
  });
});

onGpu("the block size of real hardware", () => {
  it("sums 2^30 states in one dispatch", async () => {
    const { model, means, logZ } = solvedChain(30, 2);
    const device = await chooseDevice("gpu", { cost: 0 }, () => {});
    const pass = new SpinPass(landscapeOf(model), {});
    for await (const [sum] of device.sum([pass.whole])) pass.accept(sum);
    expect(pass.settle()).toBe(true);
    expectClose(resultOf(pass).means, means, 1e-5);
    expectClose(resultOf(pass).logZ, logZ, 1e-5 * logZ);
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
