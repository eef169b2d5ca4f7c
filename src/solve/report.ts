// How an exact method's answer is reported.

import type { Job } from "../jobs/job.ts";
import { TOLERANCE } from "../methods/eliminate/contour.ts";
import { meanEnergy, type Answer } from "../methods/exact.ts";
import { extentOf } from "../models/factor-model.ts";
import { COARSE, spacingOf, isRounded } from "../models/spacing.ts";
import type { Law } from "../models/law.ts";
import { asFactorModel, type Model } from "../models/model.ts";
import { deviceOf, type Assignment } from "./assignment.ts";
import { errorsOf } from "./estimate.ts";
import { reportExtras } from "./extras.ts";
import { describe, type AnySolution, type Extras } from "./solution.ts";

const NOTICEABLE_ROUNDING = 1e-6;

export const unconverged = ({ error }: Answer): string =>
  `elimination's quadrature did not converge (${error < 1 ? `its error may be ${error.toExponential(0)}` : "its sums cannot be trusted"}), which a cut-off or two distant phases can cause`;

/** Above α = 1 a small bracket magnifies the rounding between states that should tie, such as 0.1 + 0.2 and 0.3. */
function roundingIn(model: Model, { r }: Law, { rounding, peak }: Answer): number {
  const magnified = rounding / Math.min(peak.bracket, 1);
  if (r >= 0 || magnified <= NOTICEABLE_ROUNDING) return rounding;
  const tables = asFactorModel(model);
  return isRounded(spacingOf(tables, COARSE * extentOf(tables).magnitude)) ? magnified : rounding;
}

export function report(
  job: Job,
  { subject, solver, inquiry }: Assignment,
  law: Law,
  answer: Answer,
  more: Extras,
): AnySolution {
  const { peak, extremes, plain, error } = answer;
  const rounding = roundingIn(subject.reduction.model, law, answer);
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
    : {
        method: "eliminate",
        exact,
        ...common,
        ...sums,
        ...extras,
        converged: false,
        error: errorsOf(subject, () => (subject.vartype === "spin" ? 2 : 1) * Math.min(error, 1)),
      };
}
