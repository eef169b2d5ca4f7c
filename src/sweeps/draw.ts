import { InputError } from "../errors.ts";
import type { AnyModelFile, ModelFile } from "../formats/model-file.ts";
import { validate, whole } from "../formats/validate.ts";
import { drawModel } from "../models/ensembles/ensemble.ts";
import { varyingAxes } from "./results/axes.ts";
import { gridOf } from "./spec/grid.ts";
import { layOver, resolveSpec } from "./spec/resolve.ts";
import type { Preset, SweepSpec } from "./spec/spec.ts";

export interface DrawOptions extends SweepSpec {
  /** The sample's index, from 0. Default 0. */
  sample?: number;
}

const index = whole(0);

/** One sample of a sweep's cell, as a model that `solve` takes. The spec must come to a single cell. */
export function draw(base: SweepSpec & { potts: number }, options?: DrawOptions): AnyModelFile;
export function draw(base: SweepSpec | Preset, options: DrawOptions & { potts: number }): AnyModelFile;
export function draw(base: SweepSpec | Preset, options?: DrawOptions): ModelFile;
export function draw(base: SweepSpec | Preset, { sample = 0, ...overrides }: DrawOptions = {}): AnyModelFile {
  return drawerFor(base, overrides)(validate(index, sample, "sample"));
}

/** Checks the spec once, for any number of samples. */
export function drawerFor(base: SweepSpec | Preset, overrides: SweepSpec): (sample: number) => AnyModelFile {
  const given = layOver(base, overrides);
  if (given.models) throw new InputError("draw makes random models, so it takes no models");
  const spec = resolveSpec(given);
  const points = gridOf(spec);
  const many = varyingAxes(points.map(({ axes }) => axes));
  if (many.length > 0)
    throw new InputError(`draw takes one cell: give a single value for ${many.join(" and ")}`);
  const [{ axes, ensemble }] = points;
  const { floor, offset } = spec;
  const settings = {
    ...(axes.q === undefined ? { alpha: axes.alpha } : { q: axes.q }),
    beta: axes.beta,
    ...(floor === undefined ? { offset } : { floor }),
  };
  return (sample) => {
    const { cardinalities, fields, couplings, factors } = drawModel(ensemble, sample);
    if (spec.potts)
      return {
        ...settings,
        cardinalities: [...cardinalities],
        factors: factors.map(({ scope, table }) => ({ scope, table: [...table] })),
      };
    return {
      ...settings,
      fields: [...fields],
      couplings: couplings.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]),
    };
  };
}
