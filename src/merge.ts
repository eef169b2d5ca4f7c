import { jobKeys, path, record, validate } from "./formats/validate.ts";
import { Job, type JobOptions } from "./jobs/job.ts";
import type { AnySolution } from "./solve/solution.ts";
import { mergeSolve } from "./solve/solve.ts";
import type { SolveFolder } from "./solve/stored.ts";
import type { Folder } from "./store/folder.ts";
import type { Layout } from "./sweeps/layout.ts";
import { mergeSweep, type StoredSweep } from "./sweeps/stored.ts";

const { backend: _, ...hooks } = jobKeys;
const schema = record(hooks);

/**
 * The result of the sweep, or the solutions, whose pieces are in a folder. It needs no GPU. If any piece is missing it rejects
 * with an `Incomplete`, which names the shards.
 */
export async function merge(
  out: string,
  options: Omit<JobOptions, "backend"> = {},
): Promise<StoredSweep | AnySolution[]> {
  validate(schema, options, "the options");
  const folder = await (await import("#store")).Folder.open(validate(path, out, "the folder"));
  const job = new Job(options);
  return folder.manifest.command === "sweep"
    ? mergeSweep(folder as Folder<Layout>, job)
    : mergeSolve(folder as SolveFolder, job);
}
