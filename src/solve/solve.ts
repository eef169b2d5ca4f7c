import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import { EXACT_METHODS, type ExactMethod } from "../exact/choose.ts";
import { evidenceKey } from "../formats/check-model.ts";
import type { AnyModelFile, EvidenceFile, ModelFile } from "../formats/model-file.ts";
import {
  axis,
  jobKeys,
  lawKeys,
  must,
  names,
  oneOf,
  positive,
  real,
  record,
  validate,
  whole,
  type Axis,
} from "../formats/validate.ts";
import { checkTuning, checkUse, tuningKeys } from "../formats/tuning.ts";
import { Job, type JobOptions } from "../jobs/job.ts";
import type { Tuning } from "../methods/approximate/approximation.ts";
import {
  APPROXIMATION_NAMES,
  isApproximation,
  isMeanField,
  type ApproximationName,
} from "../methods/approximate/approximations.ts";
import { override, type LawSettings } from "../models/law.ts";
import { solveApproximately } from "./approximate.ts";
import { solveExactly } from "./exact.ts";
import { EXTRAS } from "./extras.ts";
import { isTabulable, project } from "./project.ts";
import type { AnySolution, Solution } from "./solution.ts";
import { checkOutput, subjectOf } from "./subject.ts";

export const METHODS = [...EXACT_METHODS, "approximate" as const, ...APPROXIMATION_NAMES];

export const REPORTS = [...EXTRAS, ...(["logZ", "divergence"] as const)];

export type Method = ExactMethod | "approximate" | ApproximationName;

/** The law's settings and the evidence override the model's. */
export interface SolveOptions extends LawSettings, Omit<Tuning, "stepSizes">, JobOptions {
  /**
   * `auto` (the default) is exact where that is quick, and otherwise `approximate`, a checked approximation. `exact` takes the cheaper exact
   * method, but refuses a job of over a day. `enumerate` goes ahead.
   */
  method?: Method;
  /** For the approximations' random numbers. Default 0. */
  seed?: number;
  evidence?: EvidenceFile;
  /** What to report beside the marginals. `divergence` is for the mean-field methods, and the rest keep `auto` exact. */
  with?: readonly (typeof REPORTS)[number][] | string;
  /** Of `gradient`. Default 1, 6 and 11. */
  stepSizes?: Axis;
  /** The α′ of `projection`, for a model small enough to enumerate. By default the model's α. */
  index?: number;
  /** `gibbs` and `auto` sample until no error bar is larger than this, or for about `timeLimit` seconds (default 60). */
  tolerance?: number;
  timeLimit?: number;
  /** Reports this many of the lowest states, and the number of ground states. */
  states?: number;
}

/** Lists give a solution for each model, then each α or q, then each β. */
export interface BatchOptions extends Omit<SolveOptions, "alpha" | "q" | "beta"> {
  alpha?: Axis;
  q?: Axis;
  beta?: Axis;
  /** What to call each model in messages. By default "model 0", "model 1" and so on. */
  places?: readonly (string | undefined)[];
}

/** A batch is held in memory. */
const MAX_SOLUTIONS = 250_000;
const MAX_LISTED_STATES = 100_000;

const SAMPLERS = ["auto", "approximate", "gibbs"];

const keys = {
  method: oneOf(METHODS),
  seed: whole(0),
  ...lawKeys,
  evidence: evidenceKey,
  with: names(REPORTS),
  ...tuningKeys,
  index: real,
  tolerance: positive,
  timeLimit: positive,
  states: whole(1, MAX_LISTED_STATES),
  ...jobKeys,
};

const schema = record(keys);

const batchSchema = record({
  ...keys,
  alpha: axis(real),
  q: axis(real),
  beta: axis(real),
  places: z.array(z.optional(z.string()), must("a list of strings")),
});

/** The expectations of one model. Rejects with an `InputError` if the model is invalid. */
export function solve(model: ModelFile, options?: SolveOptions): Promise<Solution>;
export function solve(model: AnyModelFile, options?: SolveOptions): Promise<AnySolution>;
export async function solve(model: AnyModelFile, options: SolveOptions = {}): Promise<AnySolution> {
  validate(schema, options, "the options");
  const [solution] = await solveBatch([model], { ...options, places: [] });
  return solution;
}

/** Solves many models or laws together, which is much faster than one by one. Each model may have its own size and law. */
export function solveBatch(models: readonly ModelFile[], options?: BatchOptions): Promise<Solution[]>;
export function solveBatch(models: readonly AnyModelFile[], options?: BatchOptions): Promise<AnySolution[]>;
export async function solveBatch(
  models: readonly AnyModelFile[],
  options: BatchOptions = {},
): Promise<AnySolution[]> {
  const checked = validate(batchSchema, options, "the options");
  const {
    method = "auto",
    seed = 0,
    places,
    offset,
    floor,
    evidence,
    states,
    index,
    tolerance,
    timeLimit,
  } = checked;
  const extras = (checked.with ?? []).filter((name) => name !== "divergence" && name !== "logZ");
  const logZ = checked.with?.includes("logZ") ?? false;
  const divergence = checked.with?.includes("divergence") ?? false;
  const tuning = checkTuning(checked, [method]);
  checkUse("index", index, ["projection"], [method]);
  checkUse("with divergence", divergence || undefined, APPROXIMATION_NAMES.filter(isMeanField), [method]);
  checkUse("tolerance", tolerance, SAMPLERS, [method]);
  checkUse("timeLimit", timeLimit, SAMPLERS, [method]);
  if (!Array.isArray(models)) throw new InputError("a batch must be a list of models");
  const [alphas, qs, betas] = [checked.alpha, checked.q, checked.beta].map((list) => list ?? [undefined]);
  if (Math.max(models.length, 1) * alphas.length * qs.length * betas.length > MAX_SOLUTIONS)
    throw new InputError(
      `a batch gives at most ${MAX_SOLUTIONS} solutions, one for each model and point: split it`,
    );
  const points = alphas.flatMap((alpha) =>
    qs.flatMap((q) => betas.map((beta) => override<LawSettings>({}, { alpha, q, beta, offset, floor }))),
  );
  const inexact = method === "approximate" || isApproximation(method);
  if (inexact && (extras.length > 0 || states || logZ))
    throw new InputError(`${method} gives only marginals: with and states need an exact method`);

  const job = new Job(options);
  const subjects = models.map((file, k) =>
    subjectOf(file, points, evidence, places ? places[k] : `model ${k}`),
  );
  const variables = subjects.reduce((sum, { labels }) => sum + labels.length, 0);
  checkOutput("the results", variables * points.length * (1 + (states ?? 0)));
  // A model's own α needs no table, though a table allows for a cut-off.
  const isOwn = subjects.every(({ laws }) => laws.every(({ alpha }) => alpha === index));
  if (index !== undefined && (!isOwn || subjects.every(isTabulable)))
    return project(job, subjects, index, seed, tuning);
  const request = { seed, tuning, tolerance, timeLimit, divergence };
  if (inexact) return solveApproximately(job, subjects, { ...request, method });

  const exact = await solveExactly(job, subjects, { method, extras, states, logZ });
  if (exact.every((solution) => solution !== undefined)) return exact;
  const declined = subjects
    .map((subject, k) => ({
      ...subject,
      laws: subject.laws.filter((_, at) => !exact[k * points.length + at]),
    }))
    .filter(({ laws }) => laws.length > 0);
  const rest = (await solveApproximately(job, declined, { ...request, method: "auto" })).reverse();
  return exact.map((solution) => solution ?? rest.pop()!);
}
