// Samples for longer and longer, until the error bars are small enough.

import type { Job } from "../jobs/job.ts";
import type { Tuning } from "../methods/approximate/approximation.ts";
import { costOf, type Trial } from "../methods/approximate/approximations.ts";
import { MAX_SWEEPS } from "../methods/approximate/pool.ts";
import type { Case, Verdict } from "./case.ts";
import { estimate } from "./estimate.ts";

export interface Goal {
  /** For the largest of a case's errors. */
  tolerance(each: Case): number;
  /** A longer run does not start if it would end after this many seconds, or alone cost more than this. */
  seconds: number;
  cost: number;
}

export const largestError = ({ errors }: Verdict): number => errors!.reduce((a, b) => Math.max(a, b), 0);

export interface Sampling {
  each: Case;
  trial: Trial;
}

/**
 * Each run starts afresh, since a longer one also needs a longer burn-in. `judge` may put a better verdict in place of
 * the sampler's, and returns whether that will do.
 */
export async function sampleUntil(
  job: Job,
  first: Sampling[],
  tuning: Tuning,
  goal: Goal,
  judge?: (sampling: Sampling) => boolean,
): Promise<void> {
  const deadline = performance.now() + 1000 * goal.seconds;
  for (let pending = first; pending.length > 0;) {
    const startedAt = performance.now();
    const found = await estimate(
      job,
      pending.map(({ trial }) => trial),
    );
    const now = performance.now();
    const timeAllows = (deadline - now) / (now - startedAt);
    const next: Sampling[] = [];
    pending.forEach((sampling, k) => {
      const { each, trial } = sampling;
      const { steps } = trial.plan;
      const sampled: Verdict = { ...found[k], method: "gibbs", device: job.device };
      each.verdict = sampled;
      const again = (times: number) =>
        next.push({ each, trial: each.trial("gibbs", { ...tuning, steps: times * steps }) });
      if (each.revise(sampled)) return again(1);
      if (judge?.(sampling) || sampled.status === "diverged") return;
      const excess = largestError(sampled) / goal.tolerance(each);
      if (excess === 0 || (excess <= 1 && sampled.status === "converged")) return;
      // Bars shrink with the square root of the length. Chains that disagree promise nothing.
      const wanted =
        sampled.status === "converged" ? Math.min(2 ** Math.ceil(Math.log2(1.2 * excess ** 2)), 16) : 4;
      const allowed =
        2 ** Math.floor(Math.log2(Math.min(timeAllows, goal.cost / costOf(trial), MAX_SWEEPS / steps)));
      if (allowed >= 2) again(Math.min(wanted, allowed));
    });
    pending = next;
  }
}
