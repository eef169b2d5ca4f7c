// Files that are whole or absent, whenever the process or the machine stops.

import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { reasonFor } from "./read.ts";

/** Readers of Parquet pass over names that begin with a point. */
const draftOf = (path: string) => join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
const DRAFT = /^\.(.+)\.[\da-f-]{36}\.tmp$/;

/** Nothing, if there is no such folder. */
export const list = (folder: string): Promise<string[]> =>
  readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw error;
  });

/** Fills a draft, and then gives it the name. Returns false if another process got there first. */
async function commit(path: string, fill: (draft: string) => Promise<void>): Promise<boolean> {
  const draft = draftOf(path);
  try {
    await fill(draft);
    await rename(draft, path);
    return true;
  } catch (caught) {
    const error = caught as NodeJS.ErrnoException;
    await rm(draft, { force: true, recursive: true }).catch(() => {});
    // A folder is not replaced, and `sweepDrafts` takes the drafts of what is there already.
    const beaten = ["ENOTEMPTY", "EEXIST", "EPERM", "ENOENT"].includes(error.code!);
    if (beaten && (await list(dirname(path))).includes(basename(path))) return false;
    throw new Error(`cannot write ${path}: ${reasonFor(error)}`, { cause: error });
  }
}

/** Waiting for the disk takes far longer than writing. Content that has its own checksum need not `flush`. */
export async function writeWhole(path: string, content: string | Uint8Array, flush = true): Promise<void> {
  await commit(path, (draft) => writeFile(draft, content, { flush }));
}

/** Makes a folder that holds one file, unless it is there already. Of any number of processes, one succeeds. */
export const claim = (folder: string, name: string, content: string): Promise<boolean> =>
  commit(folder, async (draft) => {
    await mkdir(draft, { recursive: true });
    await writeFile(join(draft, name), content, { flush: true });
  });

/** Removes what killed processes left of files that have since been written. */
export async function sweepDrafts(folder: string): Promise<void> {
  const names = new Set(await list(folder));
  for (const name of names)
    if (names.has(DRAFT.exec(name)?.[1] ?? ""))
      await rm(join(folder, name), { force: true, recursive: true }).catch(() => {});
}
