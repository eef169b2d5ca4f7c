import { cpuLabel } from "../devices/cpu/cpu.ts";
import { InputError } from "../errors.ts";
import { chooseSolver, type ExactMethod } from "../exact/choose.ts";
import { densityOfStates } from "../exact/density.ts";
import { SpinEnumerator } from "../exact/enumerator.ts";
import type { Answer, Solver } from "../exact/solver.ts";
import type { Job } from "../jobs/job.ts";
import { enumerateSpins } from "../jobs/passes.ts";
import { APPROXIMATION_NAMES } from "../methods/approximations.ts";
import { TOLERANCE } from "../methods/eliminate/contour.ts";
import { meanEnergy, type LowestStates } from "../methods/exact.ts";
import { countStates } from "../models/factor-model.ts";
import type { Law } from "../models/law.ts";
import { asFactorModel } from "../models/model.ts";
import { inquiryOf, reportExtras, reportStates, type Extra, type Inquiry } from "./extras.ts";
import { describe, type AnySolution, type Extras } from "./solution.ts";
import { about, blame, exactExtremes, resolveFloors, type Subject } from "./subject.ts";

const APPROXIMATE_INSTEAD = `choose an approximate method (${APPROXIMATION_NAMES.join(", ")})`;
export const GO_AHEAD = "choose the method enumerate to go ahead";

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

/** A subject with the method that is to solve it. */
interface Assignment {
  subject: Subject;
  solver: Solver;
  inquiry: Inquiry;
}

async function assign(
  job: Job,
  subject: Subject,
  extras: Request["extras"],
  method: ExactMethod,
  cure: string,
): Promise<Assignment> {
  const inquiries: Partial<Record<Solver["method"], Inquiry>> = {};
  const inquiryFor = (name: Solver["method"]) => (inquiries[name] ??= inquiryOf(subject, extras, name));
  const need = {
    model: subject.reduction.model,
    laws: subject.laws,
    scopes: (name: Solver["method"]) => inquiryFor(name).scopes,
    cure,
  };
  const solver = await chooseSolver(job, need, method);
  return { subject, solver, inquiry: inquiryFor(solver.method) };
}

/** Picks the device by the enumerations among the work, if there are any. */
export async function start(job: Job, assignments: Assignment[], cure: string | undefined): Promise<void> {
  const total = { enumerate: 0, eliminate: 0 };
  const limits: Partial<Record<Solver["method"], string>> = {};
  for (const { subject, solver, inquiry } of assignments) {
    try {
      for (const law of subject.laws) {
        const { cost, beyondGpu } = solver.workload(law, inquiry);
        total[solver.method] += cost;
        limits[solver.method] ??= beyondGpu;
      }
    } catch (error) {
      throw blame(subject, error);
    }
  }
  // Only someone who asked for the GPU needs to hear that elimination does not use it.
  const beyondGpu = total.enumerate > 0 ? limits.enumerate : limits.eliminate;
  await job.start({ cost: total.enumerate, beyondGpu }, cure);
  job.extend(total.eliminate);
}

export async function solveExactly(job: Job, subjects: Subject[], request: Request): Promise<AnySolution[]> {
  const { extras } = request;
  const counting = extras.includes("density");
  if (counting && request.method === "eliminate")
    throw new InputError(
      "the density of states comes from enumeration alone: leave it out, or choose another method",
    );
  const method = counting ? "enumerate" : request.method;
  const cure = counting ? "leave out the density of states, which needs enumeration" : APPROXIMATE_INSTEAD;

  const assignments: Assignment[] = [];
  for (const subject of subjects) {
    await resolveFloors(subject, exactExtremes(job));
    assignments.push(await about(subject, () => assign(job, subject, extras, method, cure)));
  }
  await start(job, assignments, request.method === "enumerate" ? undefined : `${GO_AHEAD}, or ${cure}`);

  // All the spin models go to the device together, which is much faster than one by one.
  const passes = assignments.map(({ subject, solver, inquiry }) =>
    solver instanceof SpinEnumerator ? subject.laws.map((law) => solver.passes(law, inquiry)) : [],
  );
  const settled = (await enumerateSpins(job, passes.flat(2))).values();
  const { device } = job;

  const solutions: AnySolution[] = [];
  for (const [k, assignment] of assignments.entries()) {
    const { subject, solver, inquiry } = assignment;
    await about(subject, async () => {
      let lowest: LowestStates | undefined;
      let density: Extras["density"];
      let fallback: Assignment | undefined;
      for (const [point, law] of subject.laws.entries()) {
        job.device = device;
        let used = assignment;
        let answer = passes[k][point]
          ? SpinEnumerator.answerFrom(passes[k][point].map(() => settled.next().value!))
          : await solver.answer(law, inquiry);
        if (!isUsable(answer, subject, method)) {
          used = fallback ??= await fallBack(job, subject, request, answer);
          await start(
            job,
            [{ ...used, subject: { ...subject, place: undefined, laws: [law] } }],
            `${unconverged(answer)}; ${GO_AHEAD}`,
          );
          answer = await used.solver.answer(law, used.inquiry);
        }
        if (request.states) lowest ??= await solver.lowestStates(request.states);
        if (counting)
          density ??= await densityOfStates(job, asFactorModel(subject.reduction.model), answer.extremes);
        const more = {
          ...(density && { density }),
          ...(lowest && reportStates(subject, lowest, law, answer)),
        };
        solutions.push(report(job, used, law, answer, more));
      }
    });
  }
  return solutions;
}

export const deviceOf = (job: Job, { method }: Solver) =>
  method === "eliminate" ? ({ backend: "cpu", name: cpuLabel() } as const) : job.device;

function isUsable({ error }: Answer, { reduction }: Subject, method: ExactMethod): boolean {
  if (error <= TOLERANCE) return true;
  if (method === "eliminate") return error < Infinity;
  return method === "auto" && error <= GOOD_ENOUGH && countStates(reduction.model) > QUICK_STATES;
}

const unconverged = ({ error }: Answer) =>
  `elimination's quadrature did not converge (${error < 1 ? `its error may be ${error.toExponential(0)}` : "its sums cannot be trusted"}), which a cut-off or two distant phases can cause`;

function fallBack(
  job: Job,
  subject: Subject,
  { method, extras }: Request,
  answer: Answer,
): Promise<Assignment> {
  const accept = answer.error < Infinity ? "choose the method eliminate to accept that, or " : "";
  const cure = `${unconverged(answer)}; ${accept}raise the offset or the floor`;
  if (method === "eliminate") throw new InputError(`${cure}, or choose the method enumerate`);
  return assign(job, subject, extras, "enumerate", cure);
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
  const extras = { ...reportExtras(subject, inquiry, law, answer), ...more };
  const exact = error <= TOLERANCE;
  const remarks: string[] = [];
  if (!exact) remarks.push(`the result is not exact: ${unconverged(answer)}`);
  if (rounding > NOTICEABLE_ROUNDING)
    remarks.push(
      `the energies are so large that float64 leaves the log weights uncertain by up to ${rounding.toPrecision(1)}`,
    );
  for (const key of ["tsallisEntropy", "degeneracy"] as const)
    if (extras[key] === Infinity) remarks.push(`${key} is too large for float64, and JSON shows it as null`);

  const device = deviceOf(job, solver);
  const energy = { ...extremes, mean: meanEnergy(law, extremes, plain.drop) };
  const sums = {
    ...describe(job, subject, { law, offset: peak.offset, marginals: plain.marginals, remarks, device }),
    logZ: peak.logWeight + plain.logTotal,
    energy: inquiry.thermal ? { ...energy, variance: plain.variance } : energy,
    ...extras,
  };
  return exact ? { method, exact, ...sums } : { method: "eliminate", exact, ...sums, converged: false };
}
