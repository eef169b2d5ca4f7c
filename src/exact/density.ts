import { indicesIn, type Range } from "../devices/batching.ts";
import type { Job } from "../jobs/job.ts";
import { eachStretch } from "../jobs/pieces.ts";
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
  const add = (totals: Float64Array, counts: ArrayLike<number>) => {
    for (let bin = 0; bin < counts.length; bin++) totals[bin] += counts[bin];
  };
  async function count(range: Range): Promise<Float64Array> {
    const share = new Float64Array(bins.count);
    for await (const { parts, counts } of job.device.countParts(tiling, bins, indicesIn([range]))) {
      add(share, counts);
      job.advance(parts * partSize(tiling));
    }
    return share;
  }
  const totals = new Float64Array(bins.count);
  job.extend(tiling.parts * partSize(tiling));
  for await (const share of eachStretch(
    job,
    [heights, tiling.axes, bins],
    tiling.parts,
    partSize(tiling),
    count,
  ))
    add(totals, share);
  return binning.describe(Array.from(totals));
}
