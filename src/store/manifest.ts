// What a results folder is for. The first process to use the folder writes this, and it never changes.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Grain } from "../devices/device.ts";
import type { Backend } from "../devices/choose.ts";
import { InputError } from "../errors.ts";
import { show } from "../formats/validate.ts";
import { list } from "./atomic.ts";
import { reasonFor } from "./read.ts";
import { unseal } from "./record.ts";

/** Of the folder as a whole. docs/studies.md describes it. */
export const FORMAT = 1;

export const [PIECES, MANIFEST] = ["pieces", "manifest.json"];

/** What the commands write beside the pieces. */
const OURS = /^(pieces|rows|spec\.json|summary\.(json|csv)|(errors|observables|solutions)\.(svg|png))$/;

export interface Purpose {
  command: "sweep" | "solve";
  /** All that the results depend on, as JSON. */
  identity: Record<string, unknown>;
}

export interface Manifest<Layout = unknown> extends Purpose {
  format: number;
  version: string;
  /** The backend that was asked for, and the one that it came to. */
  asked: Backend;
  backend: "cpu" | "gpu";
  grain: Grain;
  /** The command's own choices, which every later run must follow. */
  layout: Layout;
}

/** Nothing, if the folder is free to be used. */
export async function readManifest(path: string): Promise<Manifest | undefined> {
  const names = await list(path).catch((error: Error) => {
    throw new InputError(`${path}: ${reasonFor(error)}`);
  });
  const taken = names.find((name) => OURS.test(name));
  if (!taken) return undefined;
  const file = join(path, PIECES, MANIFEST);
  const text = await readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      ["ENOENT", "ENOTDIR"].includes(error.code!)
        ? `${path} holds ${taken} but no ${PIECES}/${MANIFEST}, so it is not a folder of results that can be used: choose another`
        : `${file}: ${reasonFor(error)}`,
    );
  });
  const manifest = unseal(text) as Manifest | undefined;
  if (!manifest)
    throw new InputError(`${file} is damaged or was edited: restore it, or start in another folder`);
  checkFormat(path, manifest);
  return manifest;
}

export function checkFormat(path: string, { format, version }: { format: number; version: string }): void {
  if (format > FORMAT)
    throw new InputError(
      `${path} is in format ${format}, from alphafield ${version}, but this version reads only up to ${FORMAT}: upgrade`,
    );
}

/** Refuses a folder that is for something else. */
export function checkPurpose(
  path: string,
  manifest: Manifest,
  { command, identity }: Purpose,
  asked: Backend,
): void {
  const refuse = (difference: string) =>
    new InputError(
      `${path} holds a different ${manifest.command}${difference}: give the same options, or choose another folder`,
    );
  if (manifest.command !== command)
    throw new InputError(`${path} holds the results of ${manifest.command}: choose another folder`);
  const [there, here] = [manifest.identity, JSON.parse(JSON.stringify(identity)) as Purpose["identity"]];
  const key = Object.keys({ ...there, ...here }).find((each) => !isDeepStrictEqual(there[each], here[each]));
  if (key) {
    const [before, now] = [show(there[key]), show(here[key])];
    throw refuse(
      before === now || key === "models"
        ? `, with other ${key}`
        : `, where ${key} is ${before} and not ${now}`,
    );
  }
  if (![manifest.asked, manifest.backend, "auto"].includes(asked))
    throw refuse(`, on the backend ${manifest.backend} and not ${asked}`);
}
