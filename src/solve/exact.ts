import { inOrder } from "../devices/batching.ts";
import { InputError } from "../errors.ts";
import type { ExactMethod } from "../exact/choose.ts";
import { densityOfStates } from "../exact/density.ts";
import { SpinEnumerator } from "../exact/enumerator.ts";
import type { Answer } from "../exact/solver.ts";
import type { Job } from "../jobs/job.ts";
import { APPROXIMATION_NAMES } from "../methods/approximations.ts";
import { TOLERANCE } from "../methods/eliminate/contour.ts";
import { meanEnergy, type LowestStates } from "../methods/exact.ts";
import { countStates } from "../models/factor-model.ts";
import type { Law } from "../models/law.ts";
import { asFactorModel, type Model } from "../models/model.ts";
import { isApproximable } from "./approximate.ts";
import { GO_AHEAD, assign, deviceOf, start, type Assignment } from "./assignment.ts";
import { reportExtras, reportStates, type Extra } from "./extras.ts";
import { describe, type AnySolution, type Extras } from "./solution.ts";
import { about, exactExtremes, resolveFloors, type Subject } from "./subject.ts";

const NOTICEABLE_ROUNDING = 1e-6;

/** `auto` keeps an unconverged elimination if it is as good as the GPU's sums, and enumeration would take minutes. */
const GOOD_ENOUGH = 1e-5;
const QUICK_STATES = 2 ** 36;

export interface Request {
  method: ExactMethod;
  extras: readonly Extra[];
  /** How many of the lowest states. */
  states: number | undefined;
}

const APPROXIMATE = `choose an approximate method (${APPROXIMATION_NAMES.join(", ")})`;

function cureFor(model: Model, counting: boolean): string {
  if (counting) return "leave out the density of states, which needs enumeration";
  return isApproximable(model)
    ? APPROXIMATE
    : "make the model smaller or sparser, or hold some variables with evidence";
}

export async function solveExactly(job: Job, subjects: Subject[], request: Request): Promise<AnySolution[]> {
  const { method, extras } = request;
  const counting = extras.includes("density");
  if (counting && method === "eliminate")
    throw new InputError(
      "the density of states comes from enumeration alone: leave it out, or choose another method",
    );

  const assignments: Assignment[] = [];
  let cure = "";
  for (const subject of subjects) {
    await resolveFloors(subject, exactExtremes(job));
    cure = cureFor(subject.reduction.model, counting);
    assignments.push(
      await about(subject, () => assign(job, subject, extras, counting ? "enumerate" : method, cure)),
    );
  }
  await start(job, assignments, method === "enumerate" ? undefined : `${GO_AHEAD}, or ${cure}`);
  await SpinEnumerator.runTogether(
    job,
    assignments.flatMap(({ subject, solver, inquiry }) =>
      solver instanceof SpinEnumerator ? [{ solver, laws: subject.laws, question: inquiry }] : [],
    ),
  );

  const solutions: AnySolution[] = [];
  for (const each of assignments)
    for (const solution of await about(each.subject, () => solveEachLaw(job, each, request)))
      solutions.push(solution);
  return solutions;
}

async function solveEachLaw(job: Job, assignment: Assignment, request: Request): Promise<AnySolution[]> {
  const { subject, solver, inquiry } = assignment;
  const { model } = subject.reduction;
  // Neither depends on the law.
  let lowest: LowestStates | undefined;
  let density: Extras["density"];
  const solutions: AnySolution[] = [];
  for await (const answer of inOrder(subject.laws, solver.concurrency, (law) =>
    solver.answer(law, inquiry),
  )) {
    const law = subject.laws[solutions.length];
    if (!isUsable(answer, model, request.method)) {
      solutions.push(
        await enumerateInstead(job, { ...subject, laws: [law], place: undefined }, request, answer),
      );
      continue;
    }
    const more: Extras = {};
    if (request.extras.includes("density"))
      more.density = density ??= await densityOfStates(job, asFactorModel(model), answer.extremes);
    if (request.states)
      Object.assign(
        more,
        reportStates(subject, (lowest ??= await solver.lowestStates(request.states)), law, answer),
      );
    solutions.push(report(job, assignment, law, answer, more));
  }
  return solutions;
}

function isUsable({ error }: Answer, model: Model, method: ExactMethod): boolean {
  if (error <= TOLERANCE) return true;
  if (method === "eliminate") return error < Infinity;
  return method === "auto" && error <= GOOD_ENOUGH && countStates(model) > QUICK_STATES;
}

const unconverged = ({ error }: Answer) =>
  `elimination's quadrature did not converge (${error < 1 ? `its error may be ${error.toExponential(0)}` : "its sums cannot be trusted"}), which a cut-off or two distant phases can cause`;

async function enumerateInstead(
  job: Job,
  subject: Subject,
  request: Request,
  failure: Answer,
): Promise<AnySolution> {
  const accept = failure.error < Infinity ? "choose the method eliminate to accept that, or " : "";
  const cure = `${unconverged(failure)}; ${accept}raise the offset or the floor`;
  if (request.method === "eliminate") throw new InputError(`${cure}, or choose the method enumerate`);
  const { device } = job;
  const assignment = await assign(job, subject, request.extras, "enumerate", cure);
  await start(job, [assignment], `${cure}, or ${GO_AHEAD}`);
  const [solution] = await solveEachLaw(job, assignment, request);
  // The rest of the batch goes on where it began.
  job.device = device;
  return solution;
}

function report(
  job: Job,
  { subject, solver, inquiry }: Assignment,
  law: Law,
  answer: Answer,
  more: Extras,
): AnySolution {
  const { peak, extremes, plain, error, rounding } = answer;
  const { method } = solver;
  const extras = Object.assign(reportExtras(subject, inquiry, law, answer), more);
  const exact = error <= TOLERANCE;
  const remarks: string[] = [];
  if (!exact) remarks.push(`the result is not exact: ${unconverged(answer)}`);
  if (rounding > NOTICEABLE_ROUNDING)
    remarks.push(
      `the energies are so large beside the brackets that float64 leaves the log weights uncertain by up to ${rounding.toPrecision(1)}`,
    );
  for (const key of ["tsallisEntropy", "degeneracy"] as const)
    if (extras[key] === Infinity) remarks.push(`${key} is too large for float64, and JSON shows it as null`);

  const device = deviceOf(job, solver);
  const { min, max } = extremes;
  const mean = meanEnergy(law, extremes, plain.drop);
  const energy = inquiry.thermal ? { min, max, mean, variance: plain.variance } : { min, max, mean };
  const common = describe(job, subject, {
    law,
    offset: peak.offset,
    marginals: plain.marginals,
    remarks,
    device,
  });
  const sums = { logZ: peak.logWeight + plain.logTotal, energy };
  return exact
    ? Object.assign({ method, exact }, common, sums, extras)
    : { method: "eliminate", exact, ...common, ...sums, ...extras, converged: false };
}
