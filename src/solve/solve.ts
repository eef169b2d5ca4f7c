import * as z from "zod/mini";
import { InputError, at } from "../errors.ts";
import { checkModel, type ModelFile } from "../formats/model-file.ts";
import { jobKeys, lawKeys, must, oneOf, record, validate, whole } from "../formats/validate.ts";
import { Job, type JobOptions } from "../jobs/job.ts";
import { APPROXIMATION_NAMES, type ApproximationName } from "../methods/approximations.ts";
import { MAX_ENUMERATED_SPINS } from "../methods/enumerate.ts";
import { Landscape } from "../methods/landscape.ts";
import { lawOf, override, type LawSettings } from "../models/law.ts";
import { solveApproximately } from "./approximate.ts";
import { APPROXIMATE_INSTEAD, solveExactly } from "./exact.ts";
import type { Solution, Subject } from "./solution.ts";

const EXACT_METHODS = ["auto", "exact", "enumerate"] as const;

export const METHODS = [...EXACT_METHODS, ...APPROXIMATION_NAMES];

export type Method = (typeof EXACT_METHODS)[number] | ApproximationName;

/** The law's settings override the model's. */
export interface SolveOptions extends LawSettings, JobOptions {
  /** `auto` (the default) and `exact` enumerate, but refuse a job of over a day. `enumerate` goes ahead. */
  method?: Method;
  /** For the approximations' random starts. Default 0. */
  seed?: number;
}

export interface BatchOptions extends SolveOptions {
  /** What to call each model in messages. By default "model 0", "model 1" and so on. */
  places?: readonly (string | undefined)[];
}

/** A batch is held in memory, with its couplings as dense matrices. */
const MAX_MODELS = 250_000;
const MAX_COUPLINGS = 2 ** 27;

const schema = record({
  method: oneOf(METHODS),
  seed: whole(0),
  ...lawKeys,
  ...jobKeys,
  places: z.array(z.optional(z.string()), must("a list of strings")),
});

const isApproximation = (method: Method): method is ApproximationName =>
  APPROXIMATION_NAMES.some((name) => name === method);

/** The expectations of one spin model. Rejects with an `InputError` if the model is invalid. */
export async function solve(model: ModelFile, options: SolveOptions = {}): Promise<Solution> {
  const [solution] = await solveBatch([model], { ...options, places: [] });
  return solution;
}

/** Solves many models together, which is much faster than one by one. Each may have its own size and law. */
export async function solveBatch(
  models: readonly ModelFile[],
  options: BatchOptions = {},
): Promise<Solution[]> {
  const {
    method = "auto",
    seed = 0,
    places,
    alpha,
    q,
    beta,
    offset,
    floor,
  } = validate(schema, options, "the options");
  const overrides = override<LawSettings>({}, { alpha, q, beta, offset, floor });
  if (!Array.isArray(models)) throw new InputError("a batch must be a list of models");
  if (models.length > MAX_MODELS)
    throw new InputError(`a batch holds at most ${MAX_MODELS} models: split it`);
  const job = new Job(options);

  const checked = models.map((file, k) => {
    const place = places ? places[k] : `model ${k}`;
    return at(place, () => {
      const model = checkModel(file);
      if (model.n > MAX_ENUMERATED_SPINS && !isApproximation(method)) {
        throw new InputError(
          `${model.n} spins have 2^${model.n} states, and enumeration stops at 2^${MAX_ENUMERATED_SPINS}: ${APPROXIMATE_INSTEAD}`,
        );
      }
      return { model, place, law: lawOf(override(model.settings, overrides)) };
    });
  });
  if (checked.reduce((sum, { model }) => sum + model.n ** 2, 0) > MAX_COUPLINGS) {
    throw new InputError(`the squares of a batch's sizes may add up to at most ${MAX_COUPLINGS}: split it`);
  }

  const subjects = checked.map(({ model, place, law }): Subject => ({
    landscape: new Landscape(model.build(), law),
    labels: model.labels,
    place,
  }));
  return isApproximation(method)
    ? solveApproximately(job, subjects, method, seed)
    : solveExactly(job, subjects, method === "enumerate");
}
