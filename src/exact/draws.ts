// Exact draws by enumeration. A device weighs every part, and the CPU looks into those that the draws fall in.

import { batches, mapEach } from "../devices/batching.ts";
import { onCpu } from "../devices/cpu/cpu.ts";
import type { Draws } from "../devices/cpu/pick-states.ts";
import { InputError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { enumerateFactors } from "../jobs/passes.ts";
import { uniforms } from "../math/random.ts";
import type { Landscape } from "../methods/enumerate/landscape.ts";
import { DRAWS } from "../methods/exact.ts";
import type { FactorTerrain } from "../methods/enumerate/terrain.ts";
import { partSize } from "../methods/enumerate/tiling.ts";
import { checkLandscape } from "./solver.ts";

/** Each part's weight is kept, and this many take a gigabyte. */
const MAX_PARTS = 2 ** 27;

export async function drawByEnumeration(
  job: Job,
  landscape: Landscape<FactorTerrain>,
  rows: number,
  seed: number,
): Promise<Int32Array> {
  const { digits, model } = landscape.terrain;
  const n = model.cardinalities.length;
  const tiling = landscape.terrain.tiling(job.device.axes);
  if (tiling.parts > MAX_PARTS) {
    const most = Math.floor(Math.log2(MAX_PARTS * partSize(tiling)));
    throw new InputError(`draws by enumeration stop at 2^${most} states on this device`);
  }
  const ends = new Float64Array(tiling.parts);
  const startOf = (part: number) => (part > 0 ? ends[part - 1] : 0);
  const pass = await enumerateFactors(
    job,
    landscape,
    {},
    tiling,
    ({ total }, part) => (ends[part] = startOf(part) + total),
  );
  checkLandscape(landscape);

  const uniform = uniforms({ seed, n, sample: 0, purpose: DRAWS });
  const targets = Float64Array.from({ length: rows }, () => uniform() * ends.at(-1)!);
  const order = Uint32Array.from(targets.keys()).sort((a, b) => targets[a] - targets[b]);
  const all: Draws[] = [];
  let part = 0;
  for (const row of order) {
    while (ends[part] <= targets[row] && ends[part] < ends.at(-1)!) part++;
    if (all.at(-1)?.part !== part) all.push({ part, shares: [] });
    all.at(-1)!.shares.push((targets[row] - startOf(part)) / (ends[part] - startOf(part)));
  }

  const cost = all.length * partSize(tiling);
  const width = tiling.cardinalities.length;
  const tasks = mapEach(
    batches(all, () => 2 ** 22 / partSize(tiling)),
    (draws) => ({ weighing: pass.partsWeighing, draws }),
  );
  const states = new Int32Array(rows * n);
  let next = 0;
  job.extend(cost);
  for await (const ofParts of onCpu(cost, "drawStates", tasks, tiling)) {
    for (const drawn of ofParts)
      for (let at = 0; at < drawn.length; at += width)
        states.set(digits.joinState(drawn.subarray(at, at + width)), n * order[next++]);
    job.advance(ofParts.length * partSize(tiling));
  }
  return states;
}
