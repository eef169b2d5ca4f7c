// Matches evidence with a model's variables and states.

import { InputError } from "../errors.ts";
import type { Evidence } from "../models/reduce.ts";
import type { CheckedModel } from "./check-model.ts";
import { keyOf, type EvidenceFile } from "./model-file.ts";
import { show } from "./validate.ts";

export function checkEvidence(given: EvidenceFile, { model, labels, vartype }: CheckedModel): Evidence {
  const byKey = new Map(labels.map((label, i) => [keyOf(label), i]));
  // A model with names for labels can still take a UAI file's evidence, which counts the variables.
  if (labels.every((label) => typeof label !== "number")) labels.forEach((_, i) => byKey.set(keyOf(i), i));
  const pairs: readonly unknown[] = Array.isArray(given)
    ? given
    : // An object's keys are text, so 3 arrives as "3".
      Object.entries(given).map(([key, value]) => [
        byKey.has(keyOf(key)) || `${+key}` !== key ? key : +key,
        value,
      ]);

  const observed = new Map<number, number>();
  for (const pair of pairs) {
    if (!Array.isArray(pair) || pair.length !== 2)
      throw new InputError(`the evidence holds ${show(pair)}, where it needs a [label, value]`);
    const [label, value] = pair as unknown[];
    const variable = byKey.get(keyOf(label));
    if (variable === undefined)
      throw new InputError(
        `the evidence names the variable ${show(label)}, which is not among the model's labels`,
      );
    const states = model.cardinalities[variable];
    const state = vartype === "spin" && value === -1 ? 0 : (value as number);
    if (!Number.isInteger(state) || state < 0 || state >= states) {
      const wanted = vartype === "spin" ? "-1 or 1" : `a state from 0 to ${states - 1}`;
      throw new InputError(
        `the evidence gives the variable ${show(label)} the value ${show(value)}, which must be ${wanted}`,
      );
    }
    if ((observed.get(variable) ?? state) !== state)
      throw new InputError(
        `the evidence is impossible: it gives the variable ${show(label)} two different values`,
      );
    observed.set(variable, state);
  }
  return [...observed];
}
