// Hands a job's shards to Slurm.

import { spawnSync } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Backend } from "../../devices/choose.ts";
import { InputError } from "../../errors.ts";
import { record, validate } from "../../formats/validate.ts";
import { checkPurpose, readManifest, type Purpose } from "../../store/manifest.ts";
import { reasonFor } from "../../store/read.ts";
import { SLURM_FIELDS, checksOf } from "../../sweeps/spec/fields.ts";
import { print, printable } from "../terminal.ts";
import { asArguments, directivesOf, type Directive } from "./directives.ts";
import { LOGS, scriptsOf, type Submission } from "./scripts.ts";

export interface SlurmOptions {
  shards: number;
  extras: string[];
  dryRun: boolean;
  out: string;
  backend: Backend;
}

const schema = record(checksOf(SLURM_FIELDS));

/** Nothing, if the job is to run here. `inputs` are the files that it reads. */
export function checkSlurm(
  { dryRun = false, ...flags }: { slurm?: unknown; sbatch?: unknown; dryRun?: boolean },
  { out, shard, backend = "auto" }: { out?: string; shard?: unknown; backend?: Backend },
  inputs: unknown[],
): SlurmOptions | undefined {
  const { slurm, sbatch } = validate(schema, flags, "the options");
  if (!slurm && (sbatch || dryRun))
    throw new InputError(`${dryRun ? "--dry-run" : "--sbatch"} is for --slurm: give that too`);
  if (!slurm) return undefined;
  if (!out) throw new InputError("--slurm needs --out, a folder that every node can reach");
  if (shard) throw new InputError("--slurm runs all the shards: leave out --shard");
  if (inputs.includes("-")) throw new InputError("Slurm's tasks cannot read standard input: give a file");
  return { shards: slurm, extras: sbatch ?? [], dryRun, out: resolve(out), backend };
}

/** Returns the job's number. */
function sbatch(script: string, directives: Directive[]): string {
  const { status, stdout, stderr, error } = spawnSync("sbatch", ["--parsable", ...asArguments(directives)], {
    input: `${script}\n`,
    encoding: "utf8",
  });
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOENT")
    throw new InputError(
      "sbatch is not on the path: submit from a node of the cluster, or print the script with --dry-run",
    );
  const job = /^\d+/m.exec(stdout ?? "")?.[0];
  if (status !== 0 || !job)
    throw new InputError(
      `sbatch refused the job: ${stderr?.trim().replaceAll("\n", "; ") || error?.message || stdout}`,
    );
  return job;
}

export async function submit(
  { shards, extras, dryRun, out, backend }: SlurmOptions,
  json: boolean | undefined,
  { purpose, task, ...work }: { purpose: Purpose } & Pick<Submission, "task" | "input" | "merge" | "again">,
): Promise<void> {
  const manifest = await readManifest(out);
  if (manifest) checkPurpose(out, manifest, purpose, backend);
  const directives = directivesOf(extras, (manifest?.backend ?? backend) !== "cpu");
  const scripts = scriptsOf({
    ...work,
    shards,
    out,
    cwd: process.cwd(),
    program: [process.execPath, resolve(process.argv[1])],
    task: [...task, `--backend=${backend}`],
    directives,
  });
  if (dryRun) {
    const merging = scripts.merge.split("\n").map((line) => `# ${line}`);
    const after = "# With the array's number, this is then given to sbatch --dependency=afterok:NUMBER.";
    return print(json ? [JSON.stringify(scripts)] : [scripts.array, "", after, ...merging]);
  }

  const logs = join(out, LOGS);
  await mkdir(logs, { recursive: true }).catch((error: Error) => {
    throw new InputError(`cannot write in ${out}: ${reasonFor(error)}`);
  });
  const array = sbatch(scripts.array, directives.array);
  let merge: string;
  try {
    merge = sbatch(scripts.merge, [...directives.merge, ["--dependency", `afterok:${array}`]]);
  } catch (error) {
    throw new Error(
      `the array ${array} is submitted, but not its merge (${(error as Error).message}): run \`alphafield merge\` once it has ended`,
      { cause: error },
    );
  }
  await print([
    json
      ? JSON.stringify({ array, merge, shards, logs })
      : `Submitted ${shards} tasks as the array ${array}, and their merge as the job ${merge}. The logs are in ${printable(logs)}`,
  ]);
}
