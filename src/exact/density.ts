import { upTo } from "../devices/batching.ts";
import type { Job } from "../jobs/job.ts";
import { binningOf, type DensityEntry } from "../methods/enumerate/binning.ts";
import { arrange, partSize, tile } from "../methods/enumerate/tiling.ts";
import type { Extremes } from "../methods/exact.ts";
import { Digits } from "../models/digits.ts";
import type { FactorModel } from "../models/factor-model.ts";

/** Counts the allowed states by energy, in exact arithmetic on either device. */
export async function densityOfStates(
  job: Job,
  model: FactorModel,
  extremes: Extremes,
): Promise<DensityEntry[]> {
  const binning = binningOf(new Digits(model).model, extremes);
  const { heights, bins } = binning;
  const tiling = tile(heights, arrange(heights, job.device.axes));
  const totals = Array<number>(bins.count).fill(0);
  job.extend(tiling.parts * partSize(tiling));
  for await (const { parts, counts } of job.device.countParts(tiling, bins, upTo(tiling.parts))) {
    for (let bin = 0; bin < counts.length; bin++) totals[bin] += counts[bin];
    job.advance(parts * partSize(tiling));
  }
  return binning.describe(totals);
}
