import { InputError } from "../errors.ts";
import { toModelFile, type ModelFile } from "../formats/model-file.ts";
import { validate, whole } from "../formats/validate.ts";
import { drawModel } from "../models/ensemble.ts";
import { varyingAxes } from "./axes.ts";
import { gridOf } from "./grid.ts";
import { resolveSpec, type Preset, type SweepSpec } from "./spec.ts";

export interface DrawOptions extends SweepSpec {
  /** The sample's index, from 0. Default 0. */
  sample?: number;
}

const index = whole(0);

/** One sample of a sweep's cell, as a model that `solve` takes. The spec must come to a single cell. */
export function draw(base: SweepSpec | Preset, { sample = 0, ...overrides }: DrawOptions = {}): ModelFile {
  const spec = resolveSpec(base, overrides);
  const many = varyingAxes(spec);
  if (many.length > 0)
    throw new InputError(`draw takes one cell: give a single value for ${many.join(" and ")}`);
  const [
    {
      axes: { alpha, q, beta },
      ensemble,
    },
  ] = gridOf(spec);
  const { floor, offset } = spec;
  const settings = {
    ...(q === undefined ? { alpha } : { q }),
    beta,
    ...(floor === undefined ? { offset } : { floor }),
  };
  return toModelFile(drawModel(ensemble, validate(index, sample, "sample")), settings);
}
