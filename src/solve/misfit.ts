// The α-divergence of a mean-field answer from its model.

import type { Case } from "../approximate/case.ts";
import type { Job } from "../jobs/job.ts";
import { isCrossEntropy } from "../methods/approximate/problem.ts";
import { MAX_TABLE_STATES, TABLE_COST, divergenceFrom, tabulate } from "../methods/approximate/table.ts";
import { expm1Over } from "../methods/divergence.ts";
import { countStates } from "../models/factor-model.ts";
import { asFactorModel } from "../models/model.ts";
import { marginalsOf } from "./estimate.ts";
import { solveExactly, type Request } from "./exact.ts";
import type { AnyApproximateSolution } from "./solution.ts";
import type { Subject } from "./subject.ts";

/** Unless it is asked for, the divergence is given only if the whole batch has no more states than this. */
const FEW_STATES = 2 ** 20;

export async function addDivergences(
  job: Job,
  points: { subject: Subject; each: Case }[],
  solutions: AnyApproximateSolution[],
  asked: boolean,
): Promise<void> {
  const states = points.map(({ subject }) => countStates(subject.reduction.model));
  if (!asked && states.reduce((sum, each) => sum + each, 0) > FEW_STATES) return;
  for (const count of states) job.extend(count <= MAX_TABLE_STATES ? TABLE_COST * count : 0);
  for (const [k, { subject, each }] of points.entries()) {
    const { law, problem, verdict, survey } = each;
    const solution = solutions[k];
    if (states[k] <= MAX_TABLE_STATES) {
      const table = tabulate(asFactorModel(subject.reduction.model), law)!;
      solution.divergence = divergenceFrom(table, marginalsOf(problem.graph, verdict.values), law.r);
      job.advance(TABLE_COST * states[k]);
      continue;
    }
    const used = survey.proven ? law : { ...law, floor: undefined, offset: solution.offset };
    const limit = isCrossEntropy(law.r);
    const request: Request = { method: "exact", extras: limit ? ["thermodynamics"] : [], states: undefined };
    const [exact] = await solveExactly(job, [{ ...subject, laws: [used] }], request);
    const { logZ, entropy, energy, offset } = exact!;
    const { r, beta } = law;
    const { G } = solution;
    const lowest = 1 + r * (offset - beta * (beta < 0 ? energy!.min : energy!.max));
    if (G !== undefined && (r <= 0 || law.floor !== undefined || lowest > 0)) {
      solution.divergence = Math.max(limit ? G - entropy! : expm1Over(logZ! + (1 - r) * G, -r) / (1 - r), 0);
      continue;
    }
    const remark = `there is no divergence: with a cut-off it takes a sum over the states, of which there may be ${MAX_TABLE_STATES}`;
    solution.warnings.push(remark);
    job.announce(remark);
  }
}
