import { Enumeration } from "../methods/enumerate.ts";
import type { Landscape } from "../methods/landscape.ts";
import type { Job } from "./job.ts";

/** Models that need the same kernel or weight table go together. */
const byKernel = (a: Enumeration, b: Enumeration) =>
  a.landscape.law.r - b.landscape.law.r ||
  a.landscape.model.n - b.landscape.model.n ||
  Number(a.delicate) - Number(b.delicate);

/** Enumerates each landscape, again where need be, and returns the settled passes. */
export async function enumerateAll(
  job: Job,
  landscapes: Landscape[],
  weighted: boolean,
  device = job.device,
): Promise<Enumeration[]> {
  const passes = landscapes.map((landscape) => new Enumeration(landscape, weighted));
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
  if (missed.length > 0) {
    for (const k of missed) job.extend(2 ** landscapes[k].model.n);
    const repeats = await enumerateAll(
      job,
      missed.map((k) => landscapes[k]),
      weighted,
      device,
    );
    missed.forEach((k, i) => (passes[k] = repeats[i]));
  }
  return passes;
}
