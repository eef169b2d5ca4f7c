import { approximationLimit } from "../devices/gpu/limits.ts";
import { enumerateAll } from "../jobs/enumerate.ts";
import type { Job } from "../jobs/job.ts";
import { approximationCost, type ApproximationName } from "../methods/approximations.ts";
import type { Landscape } from "../methods/landscape.ts";
import { problemOf, type Estimate } from "../methods/approximation.ts";
import { checkSubject, describe, type ApproximateSolution, type Subject } from "./solution.ts";

/** Proving the extremes of this many spins takes under a second. Larger models rely on the search. */
const MAX_PROVEN_SPINS = 30;

/** A pass that looks only for extremes skips most states. */
const PROOF_SHARE = 1 / 4;

/** Whether the offset, or the model's validity, rests on an extreme of the energy. */
const restsOnExtremes = ({ law, peak }: Landscape) =>
  law.floor !== undefined || law.r < 0 || !(peak.bracket > 0);

export async function solveApproximately(
  job: Job,
  subjects: Subject[],
  method: ApproximationName,
  seed: number,
): Promise<ApproximateSolution[]> {
  const landscapes = subjects.map(({ landscape }) => landscape);
  const toProve = landscapes.filter((each) => restsOnExtremes(each) && each.model.n <= MAX_PROVEN_SPINS);
  const states = toProve.reduce((sum, { model }) => sum + 2 ** model.n, 0);
  await job.start({
    cost: landscapes.reduce(
      (sum, { model }) => sum + approximationCost(method, model.n),
      states * PROOF_SHARE,
    ),
    beyondGpu: landscapes.map(approximationLimit).find(Boolean),
  });
  job.extend(states * (1 - PROOF_SHARE));
  await enumerateAll(job, toProve, false);
  subjects.forEach(checkSubject);

  // Models of one size go together, so that a device can batch them.
  const order = landscapes
    .map((_, k) => k)
    .toSorted(
      (a, b) => landscapes[a].model.n - landscapes[b].model.n || landscapes[a].law.r - landscapes[b].law.r,
    );
  function* problems() {
    for (const k of order) yield problemOf(landscapes[k], seed, 0);
  }
  const estimates = Array.from<Estimate>({ length: order.length });
  let next = 0;
  for await (const batch of job.device.approximate(method, problems())) {
    for (const estimate of batch) estimates[order[next++]] = estimate;
    job.advance(batch.length * approximationCost(method, batch[0].means.length));
  }

  return subjects.map((subject, k) => {
    const { means, status } = estimates[k];
    const remarks = caveats(subject.landscape);
    if (status === "diverged") {
      remarks.push(
        `${method} diverged: it ended where the weight is zero, so the means are those of the best state found`,
      );
    }
    return {
      method,
      exact: false,
      ...describe(job, subject, means, remarks),
      converged: status === "converged",
    };
  });
}

function caveats(landscape: Landscape): string[] {
  if (landscape.model.n <= MAX_PROVEN_SPINS || !restsOnExtremes(landscape)) return [];
  const claim = landscape.law.floor === undefined ? "that every bracket is positive" : "the floor";
  return [`${claim} is estimated by a search, since the model has more than ${MAX_PROVEN_SPINS} spins`];
}
