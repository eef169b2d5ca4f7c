// Runs passes over the states on a job's device, again where need be.

import { upTo } from "../devices/batching.ts";
import { FactorPass, type PartSum } from "../methods/enumerate/factors.ts";
import type { Landscape } from "../methods/enumerate/landscape.ts";
import type { Aim } from "../methods/enumerate/pass.ts";
import { SpinPass } from "../methods/enumerate/spins.ts";
import type { FactorTerrain } from "../methods/enumerate/terrain.ts";
import { partSize, type Tiling } from "../methods/enumerate/tiling.ts";
import type { Job } from "./job.ts";

/** Models that need the same kernel or weight table go together. */
const byKernel = (a: SpinPass, b: SpinPass) =>
  (a.weighing.weight?.r ?? 0) - (b.weighing.weight?.r ?? 0) ||
  a.landscape.terrain.model.n - b.landscape.terrain.model.n ||
  Number(a.weighing.delicate) - Number(b.weighing.delicate);

/** Returns the passes once settled, with each void one replaced by its repeat. */
export async function enumerateSpins(job: Job, passes: SpinPass[], device = job.device): Promise<SpinPass[]> {
  const queue = passes.toSorted(byKernel);
  function* blocks() {
    for (const pass of queue) yield* pass.blocks(device.blockSpins);
  }
  let current = 0;
  for await (const sums of device.sum(blocks())) {
    for (const sum of sums) if (queue[current].add(sum)) current++;
    job.advance(sums.length * 2 ** sums[0].moments.length);
  }

  const missed = passes.flatMap((pass, k) => (pass.settle() ? [] : [k]));
  if (missed.length === 0) return passes;
  for (const k of missed) job.extend(passes[k].landscape.terrain.states);
  const again = missed.map((k) => new SpinPass(passes[k].landscape, passes[k].aim));
  const repeats = await enumerateSpins(job, again, device);
  const settled = [...passes];
  missed.forEach((k, i) => (settled[k] = repeats[i]));
  return settled;
}

/** `watch` sees every part of every attempt. */
export async function enumerateFactors(
  job: Job,
  landscape: Landscape<FactorTerrain>,
  aim: Aim | undefined,
  tiling: Tiling = landscape.terrain.tiling(job.device.axes),
  watch?: (sum: PartSum, part: number) => void,
): Promise<FactorPass> {
  for (; ; job.extend(landscape.terrain.states)) {
    const pass = new FactorPass(landscape, aim, tiling);
    let part = 0;
    for await (const sums of job.device.sumParts(tiling, pass.partsWeighing, upTo(tiling.parts))) {
      for (const sum of sums) {
        pass.add(sum);
        watch?.(sum, part++);
      }
      job.advance(sums.length * partSize(tiling));
    }
    if (pass.settle()) return pass;
  }
}
