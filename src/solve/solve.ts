import { InputError } from "../errors.ts";
import type { AnyModelFile, ModelFile } from "../formats/model-file.ts";
import { validate } from "../formats/validate.ts";
import { Job } from "../jobs/job.ts";
import { override, type LawSettings } from "../models/law.ts";
import { solveApproximately } from "./approximate.ts";
import { solveExactly } from "./exact.ts";
import { checkOptions, isInexact, schema, type BatchOptions, type SolveOptions } from "./options.ts";
import { isTabulable, project } from "./project.ts";
import type { AnySolution, Solution } from "./solution.ts";
import { checkOutput, subjectOf } from "./subject.ts";

/** A batch is held in memory. */
const MAX_SOLUTIONS = 250_000;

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
  const checked = checkOptions(options);
  const { method, seed, places, offset, floor, evidence, extras, logZ, states } = checked;
  const { index, tuning, tolerance, timeLimit, divergence } = checked;
  if (!Array.isArray(models)) throw new InputError("a batch must be a list of models");
  const [alphas, qs, betas] = [checked.alpha, checked.q, checked.beta].map((list) => list ?? [undefined]);
  if (Math.max(models.length, 1) * alphas.length * qs.length * betas.length > MAX_SOLUTIONS)
    throw new InputError(
      `a batch gives at most ${MAX_SOLUTIONS} solutions, one for each model and point: split it`,
    );
  const points = alphas.flatMap((alpha) =>
    qs.flatMap((q) => betas.map((beta) => override<LawSettings>({}, { alpha, q, beta, offset, floor }))),
  );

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
  if (isInexact(method)) return solveApproximately(job, subjects, { ...request, method });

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
