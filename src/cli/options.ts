// Options that several commands share. The library checks their values.

import type { Command } from "commander";
import { InputError } from "../errors.ts";
import { parseDocuments } from "../formats/documents.ts";
import { parseNumber } from "../formats/numbers.ts";
import { textOf } from "../formats/read.ts";
import { APPROXIMATION_NAMES } from "../methods/approximate/approximations.ts";
import { OBSERVABLE_NAMES } from "../methods/score.ts";
import { isPreset, type Preset, type SweepSpec } from "../sweeps/spec.ts";
import { readWith } from "./files.ts";

export const withLevel = (command: Command): Command =>
  command
    .option("--offset <number>", "added to βE inside the bracket (default 0)", parseNumber)
    .option("--floor <number>", "in place of --offset: the value of the smallest bracket", parseNumber)
    .option("--seed <integer>", "of the random numbers (default 0)", parseNumber);

export const withComputing = (command: Command): Command =>
  command
    .option("--backend <name>", "auto (the default), gpu or cpu")
    .option("--json", "print JSON instead of a table");

export const withTuning = (command: Command): Command =>
  command
    .option(
      "--steps <count>",
      "steps or sweeps in a run (projection, bp: 500; gradient: 30; callen: 90; gibbs: 256 or more)",
      parseNumber,
    )
    .option(
      "--restarts <count>",
      "runs from random starts (projection: 16; gradient: 5 a step size; callen: 1)",
      parseNumber,
    )
    .option("--step-sizes <list>", "of gradient (default 1,6,11)")
    .option(
      "--replicas <count>",
      "temperatures in a chain of gibbs: 1, 2, 4, 8 or 16 (default: by the model)",
      parseNumber,
    );

export const withEnsemble = (command: Command): Command =>
  withLevel(
    command
      .argument("[spec]", "a JSON or YAML file, or the preset figure1; options override it")
      .option("--n <axis>", "number of spins; an axis is a value, a list a,b,c or from:to:step")
      .option("--alpha <axis>", "α (default 1)")
      .option("--q <axis>", "Tsallis's q = (1 + α)/2, in place of --alpha")
      .option("--beta <axis>", "inverse temperature (default 1)")
      .option("--mu <axis>", "mean of the couplings (default 0)")
      .option("--variance <axis>", "variance of the couplings (default 1)")
      .option("--scaled", "divide the mean and the variance by N")
      .option("--field-sd <number>", "standard deviation of the fields (default 1)", parseNumber),
  )
    .option("--samples <count>", "in each cell (default 1000; 1e6 is fine)", parseNumber)
    .option("--methods <list>", `approximations to score: ${APPROXIMATION_NAMES.join(", ")}, or none`)
    .option("--observables <list>", `${OBSERVABLE_NAMES.join(", ")}, or none (default logZ,energy)`);

export async function readSpec(argument: string | undefined): Promise<SweepSpec | Preset> {
  if (argument === undefined) return {};
  if (isPreset(argument)) return argument;
  const documents = await readWith(argument, (bytes) => parseDocuments(textOf(bytes)));
  if (documents.length > 1)
    throw new InputError(`${argument} holds ${documents.length} specs, but a sweep takes one`);
  return documents[0].value as SweepSpec;
}
