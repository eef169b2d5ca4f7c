// How an approximation's answer is reported.

import type { Verdict } from "../approximate/case.ts";
import type { Job } from "../jobs/job.ts";
import { isMeanField } from "../methods/approximate/approximations.ts";
import { isCrossEntropy, objectiveOf, type Problem } from "../methods/approximate/problem.ts";
import { spinMarginals } from "../methods/enumerate/spins.ts";
import { hasSpins, type Graph } from "../models/graph.ts";
import { describe, type AnyApproximateSolution, type Outcome } from "./solution.ts";
import type { Subject } from "./subject.ts";

export function marginalsOf(graph: Graph, values: Float64Array): number[][] {
  if (hasSpins(graph)) return spinMarginals(values);
  const { n, stateStarts } = graph;
  return Array.from({ length: n }, (_, i) => Array.from(values.subarray(stateStarts[i], stateStarts[i + 1])));
}

/** What an error in a graph's values comes to in the subject's means or marginals. A spin's mean has twice the range. */
export const errorScale = ({ vartype }: Subject, graph: Graph): number =>
  (vartype === "spin" ? 2 : 1) / (hasSpins(graph) ? 2 : 1);

/** The errors of the means, or else of the marginals, from that of each state of each free variable. */
export function errorsOf({ reduction, vartype }: Subject, ofFree: (i: number, state: number) => number) {
  const errorAt = (free: number, state: number) => (free < 0 ? 0 : ofFree(free, state));
  return vartype
    ? reduction.index.map((free) => errorAt(free, 1))
    : reduction.index.map((free, i) =>
        Array.from({ length: reduction.whole.cardinalities[i] }, (_, state) => errorAt(free, state)),
      );
}

interface Finding extends Pick<Outcome, "law" | "offset" | "remarks"> {
  problem: Problem;
  verdict: Verdict;
}

export function describeEstimate(job: Job, subject: Subject, finding: Finding): AnyApproximateSolution {
  const { law, offset, remarks, problem, verdict } = finding;
  const { method, status, values, errors, score, device } = verdict;
  const { graph, r } = problem;
  if (status === "diverged") {
    const cause = isMeanField(method)
      ? "it ended where the weight is zero"
      : "it met a bracket that is not positive";
    remarks.push(`${method} diverged: ${cause}, so the means are those of the best state found`);
  }
  const common = describe(job, subject, {
    law,
    offset,
    marginals: marginalsOf(graph, values),
    remarks,
    device,
  });
  const solution: AnyApproximateSolution = Object.assign({ method, exact: false as const }, common, {
    converged: status === "converged",
  });
  // At α = −1 a state that the answer rules out makes the cross-entropy infinite.
  if (status !== "diverged" && score !== undefined && Math.abs(score) < (isCrossEntropy(r) ? 1e9 : Infinity))
    solution.G = objectiveOf(problem, score);
  if (errors) {
    const scale = errorScale(subject, graph);
    solution.error = errorsOf(
      subject,
      (i, state) => scale * errors[hasSpins(graph) ? i : graph.stateStarts[i] + state],
    );
  }
  return solution;
}
