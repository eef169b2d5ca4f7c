// The model file: what users write, and what `draw` prints.

import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import type { LawSettings } from "../models/law.ts";
import { MAX_SPINS, addCoupling, emptyModel, type SpinModel } from "../models/spin-model.ts";
import { REAL, isReal, lawKeys, must, real, record, validate } from "./validate.ts";

export type Label = string | number;

/** E(x) = constant + Σ fields[i]·x_i + Σ J·x_i·x_j over spins x = ±1. A positive J is ferromagnetic. */
export interface ModelFile extends LawSettings {
  /** One for each spin. Without them, `labels` or else the couplings give the number of spins. */
  fields?: readonly number[] | Float64Array | Float32Array;
  /** `[i, j, J]`, with spins counted from 0. Repeated pairs add. */
  couplings?: readonly (readonly number[])[];
  constant?: number;
  labels?: readonly Label[];
}

const label = z.custom<Label>(
  (value) => typeof value === "string" || Number.isFinite(value),
  must("a string or a number"),
);
const spread = z.transform((value) =>
  value instanceof Float64Array || value instanceof Float32Array ? [...value] : value,
);

const schema = record({
  ...lawKeys,
  fields: z.pipe(spread, z.array(real, must("a list of numbers, one for each spin"))),
  couplings: z.custom<readonly unknown[]>(Array.isArray, must("a list of [i, j, J]")),
  constant: real,
  labels: z.array(label, must("a list of names, one for each spin")),
});

/** A model file that has been checked, but whose couplings have not yet been given memory. */
export interface CheckedModel {
  n: number;
  settings: LawSettings;
  labels: Label[];
  build(): SpinModel;
}

export function checkModel(file: unknown): CheckedModel {
  const { fields, couplings, constant = 0, labels, ...settings } = validate(schema, file, "the model");
  if (!fields && !couplings && !labels)
    throw new InputError("the model has no spins: give it fields, couplings or both");
  const pairs = checkCouplings(couplings ?? []);
  const n = (fields ?? labels)?.length ?? pairs.reduce((most, [i, j]) => Math.max(most, i + 1, j + 1), 0);
  if (n > MAX_SPINS) throw new InputError(`the model has ${n} spins, but the limit is ${MAX_SPINS}`);
  pairs.forEach(([i, j], k) => {
    if (i >= n || j >= n) {
      throw new InputError(
        `couplings[${k}] names spin ${Math.max(i, j)}, but the model has ${n} spins, counted from 0: correct the index or lengthen ${fields ? "fields" : "labels"}`,
      );
    }
    if (i === j) {
      throw new InputError(
        `couplings[${k}] couples spin ${i} to itself: put a field in fields, or a fixed energy in constant`,
      );
    }
  });
  if (labels) checkLabels(labels, n);

  return {
    n,
    settings,
    labels: labels ?? Array.from({ length: n }, (_, i) => i),
    build() {
      const model = emptyModel(n);
      model.constant = constant;
      if (fields) model.fields.set(fields);
      for (const [i, j, value] of pairs) addCoupling(model, i, j, value);
      return model;
    },
  };
}

const isIndex = (value: unknown) => Number.isInteger(value) && (value as number) >= 0;

/** Couplings are nearly all of a file, and a schema would copy each one. */
function checkCouplings(list: readonly unknown[]): readonly number[][] {
  const bad = list.findIndex(
    (item) =>
      !(Array.isArray(item) && item.length === 3 && isIndex(item[0]) && isIndex(item[1]) && isReal(item[2])),
  );
  if (bad < 0) return list as number[][];
  const { error } = must(`[i, j, J]: two spin indices counted from 0, and ${REAL}`);
  throw new InputError(`couplings[${bad}] ${error({ input: list[bad] })}`);
}

function checkLabels(labels: Label[], n: number): void {
  if (labels.length !== n)
    throw new InputError(`there are ${labels.length} labels for ${n} fields: give one for each spin`);
  const repeat = labels.findIndex((label, i) => labels.indexOf(label) < i);
  if (repeat >= 0)
    throw new InputError(
      `labels[${repeat}] repeats ${JSON.stringify(labels[repeat])}: give each spin its own`,
    );
}

export function toModelFile({ n, fields, couplings }: SpinModel, settings: LawSettings): ModelFile {
  const pairs: number[][] = [];
  for (let i = 0; i < n; i++) for (let j = i + 1; j < n; j++) pairs.push([i, j, couplings[i * n + j]]);
  return { ...settings, fields: [...fields], couplings: pairs };
}
