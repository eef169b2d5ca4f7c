// A spec, checked and spread out into its points.

import { InputError } from "../../errors.ts";
import type { Ensemble } from "../../models/ensembles/ensemble.ts";
import type { Purpose } from "../../store/manifest.ts";
import { batchesOf } from "./batches.ts";
import { gridOf, type Point } from "./grid.ts";
import { resolveSpec, type Given } from "./resolve.ts";
import type { AnyResolvedSpec } from "./spec.ts";

export interface Study {
  spec: AnyResolvedSpec;
  points: Point[];
  /** The user's own models, if any, and what was assumed in reading them. */
  batches: Ensemble[];
  remarks: string[];
}

export async function studyOf(given: Given): Promise<Study> {
  const found = await batchesOf(given);
  const batches = [...(found?.bySize.values() ?? [])];
  const samples = Math.max(...batches.map(({ batch }) => batch!.count));
  const spec = resolveSpec(given, found && { ...found.law, samples });
  if (found && spec.samples > samples)
    throw new InputError(
      `samples is ${spec.samples}, but there are only ${samples} models${batches.length > 1 ? " of any one size" : ""}`,
    );
  return { spec, points: gridOf(spec, found?.bySize), batches, remarks: found?.remarks ?? [] };
}

/** More samples extend a sweep, and its figures' settings change no number. Its models count by their content. */
export async function purposeOf({ spec, batches }: Study): Promise<Purpose> {
  const { samples: _samples, title: _title, x: _x, log: _log, ...identity } = spec;
  const { digest } = await import("#store");
  const content = batches.flatMap(({ n, batch }) => [n, ...(batch!.models ?? [batch!.terms])]);
  return {
    command: "sweep",
    identity: { ...identity, models: batches.length > 0 ? digest(content) : undefined },
  };
}
