import { enumerationLimit } from "../devices/gpu/limits.ts";
import { enumerateAll } from "../jobs/enumerate.ts";
import type { Job } from "../jobs/job.ts";
import { APPROXIMATION_NAMES } from "../methods/approximations.ts";
import { checkSubject, describe, type ExactSolution, type Subject } from "./solution.ts";

export const APPROXIMATE_INSTEAD = `choose an approximate method (${APPROXIMATION_NAMES.join(", ")})`;

const NOTICEABLE_ROUNDING = 1e-6;

/** `insist` starts the job however long it will take. */
export async function solveExactly(job: Job, subjects: Subject[], insist: boolean): Promise<ExactSolution[]> {
  // Above α = 1 a single bad bracket is proof, so the search's best state can refuse a model at once.
  for (const subject of subjects) if (subject.landscape.law.r < 0) checkSubject(subject);

  const landscapes = subjects.map(({ landscape }) => landscape);
  await job.start(
    {
      cost: landscapes.reduce((sum, { model }) => sum + 2 ** model.n, 0),
      beyondGpu: landscapes.map(enumerationLimit).find(Boolean),
    },
    insist ? undefined : `choose the method enumerate to go ahead, or ${APPROXIMATE_INSTEAD}`,
  );
  const passes = await enumerateAll(job, landscapes, true);
  subjects.forEach(checkSubject);

  return subjects.map((subject, k) => {
    const { means, logZ, energy } = passes[k].result();
    const { roundingError } = subject.landscape;
    const remarks =
      roundingError > NOTICEABLE_ROUNDING
        ? [
            `the energies are so large that float64 leaves the log weights uncertain by up to ${roundingError.toPrecision(1)}`,
          ]
        : [];
    return { method: "enumerate", exact: true, ...describe(job, subject, means, remarks), logZ, energy };
  });
}
