// What `solve` and `sweep` share when they have a folder.

import { version } from "../../package.json";
import { Incomplete, InputError } from "../errors.ts";
import type { Shard } from "../formats/validate.ts";
import type { Folder } from "../store/folder.ts";
import type { Job, Unfinished } from "./job.ts";

export const SUMMARY = "summary.json";

/** What a stored result says about the files that it came from. */
export interface Stamp {
  /** Of the folder. */
  format: number;
  /** Of alphafield, with each one that computed a piece. */
  version: string;
}

export function stampOf({ manifest, origin }: Folder): Stamp {
  return { format: manifest.format, version: [...origin.versions].sort().join("; ") || version };
}

export function checkShard({ out, shard }: { out?: string; shard?: Shard }): void {
  if (shard && !out) throw new InputError("a shard needs out, the folder in which all the shards meet");
}

/** A shard has done its part even if others have not. */
export function asShard<Result>(job: Job, result: Promise<Result>): Promise<Result | Unfinished> {
  return result.catch((error: unknown) => {
    if (!(error instanceof Incomplete)) throw error;
    return { complete: false, missingShards: error.missingShards, ...job.provenance([error.message]) };
  });
}
