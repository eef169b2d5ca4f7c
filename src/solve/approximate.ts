import { mapEach } from "../devices/batching.ts";
import { approximationLimit } from "../devices/gpu/limits.ts";
import { InputError, at } from "../errors.ts";
import { checkLandscape } from "../exact/solver.ts";
import type { Job } from "../jobs/job.ts";
import { enumerateSpins } from "../jobs/passes.ts";
import { problemOf, type Estimate } from "../methods/approximation.ts";
import { approximationCost, type ApproximationName } from "../methods/approximations.ts";
import { Landscape } from "../methods/enumerate/landscape.ts";
import { PROOF_SHARE, SpinPass, spinMarginals } from "../methods/enumerate/spins.ts";
import { SpinTerrain, signOf, type Sign } from "../methods/enumerate/terrain.ts";
import { asSpinModel, isPairwise, type Model } from "../models/model.ts";
import { MAX_SPINS } from "../models/spin-model.ts";
import { describe, type AnySolution } from "./solution.ts";
import { exactExtremes, resolveFloors, type Subject } from "./subject.ts";

/** Proving the extremes of this many spins takes under a second. Larger models rely on the search. */
const MAX_PROVEN_SPINS = 30;

/** A batch is held in memory, with its couplings as dense matrices. */
const MAX_COUPLINGS = 2 ** 27;

const sizeOf = ({ terrain }: Landscape<SpinTerrain>) => terrain.model.n;

/** Whether the offset, or the model's validity, rests on an extreme of the energy. */
const restsOnExtremes = ({ law, isValid }: Landscape) => law.floor !== undefined || law.r < 0 || !isValid;

function checkSpins(model: Model, method: ApproximationName): void {
  const n = model.cardinalities.length;
  if (!isPairwise(model))
    throw new InputError(
      `${method} takes pairwise models of spins or bits with no forbidden states: choose the method exact`,
    );
  if (n > MAX_SPINS)
    throw new InputError(`the model has ${n} spins, but the limit for ${method} is ${MAX_SPINS}`);
}

export const isApproximable = (model: Model): boolean =>
  model.cardinalities.length <= MAX_SPINS && isPairwise(model);

const isSearched = (model: Model) => model.cardinalities.length > MAX_PROVEN_SPINS && isApproximable(model);

export async function solveApproximately(
  job: Job,
  subjects: Subject[],
  method: ApproximationName,
  seed: number,
): Promise<AnySolution[]> {
  for (const { place, reduction } of subjects) at(place, () => checkSpins(reduction.model, method));
  if (
    subjects.reduce((sum, { reduction, laws }) => sum + laws.length * reduction.model.fields.length ** 2, 0) >
    MAX_COUPLINGS
  )
    throw new InputError(`the squares of a batch's sizes may add up to at most ${MAX_COUPLINGS}: split it`);

  const points: {
    subject: Subject;
    landscape: Landscape<SpinTerrain>;
    searched: boolean;
    floored: boolean;
  }[] = [];
  for (const subject of subjects) {
    let searched = isSearched(subject.reduction.model);
    // Resolving a floor under evidence can turn it into an offset.
    const floored = subject.laws.some(({ floor }) => floor !== undefined);
    await resolveFloors(subject, async (model, law) => {
      if (!isSearched(model)) return exactExtremes(job)(model, law);
      searched = true;
      return new SpinTerrain(asSpinModel(model), 1).extremes;
    });
    const model = asSpinModel(subject.reduction.model);
    const terrains: Partial<Record<Sign, SpinTerrain>> = {};
    for (const law of subject.laws) {
      const sign = signOf(law.beta);
      points.push({
        subject,
        searched,
        floored,
        landscape: new Landscape((terrains[sign] ??= new SpinTerrain(model, sign)), law),
      });
    }
  }

  const landscapes = points.map(({ landscape }) => landscape);
  const toProve = landscapes.filter((each) => restsOnExtremes(each) && sizeOf(each) <= MAX_PROVEN_SPINS);
  const states = toProve.reduce((sum, { terrain }) => sum + terrain.states, 0);
  await job.start({
    cost: landscapes.reduce(
      (sum, each) => sum + approximationCost(method, sizeOf(each)),
      states * PROOF_SHARE,
    ),
    beyondGpu: landscapes.map(approximationLimit).find(Boolean),
  });
  job.extend(states * (1 - PROOF_SHARE));
  await enumerateSpins(
    job,
    toProve.map((each) => new SpinPass(each, undefined)),
  );
  for (const { subject, landscape } of points) at(subject.place, () => checkLandscape(landscape));

  // Models of one size go together, so that a device can batch them.
  const order = landscapes
    .map((_, k) => k)
    .toSorted(
      (a, b) => sizeOf(landscapes[a]) - sizeOf(landscapes[b]) || landscapes[a].law.r - landscapes[b].law.r,
    );
  const estimates = Array.from<Estimate>({ length: order.length });
  let next = 0;
  for await (const batch of job.device.approximate(
    method,
    mapEach(order, (k) => problemOf(landscapes[k], seed, 0)),
  )) {
    for (const estimate of batch) estimates[order[next++]] = estimate;
    job.advance(batch.length * approximationCost(method, batch[0].means.length));
  }

  return points.map(({ subject, landscape, searched, floored }, k) => {
    const { means, status } = estimates[k];
    const { law, peak } = landscape;
    const remarks: string[] = [];
    if (searched && (floored || restsOnExtremes(landscape))) {
      const claim = floored ? "the floor" : "that every bracket is positive";
      remarks.push(
        `${claim} is estimated by a search, since the model has more than ${MAX_PROVEN_SPINS} spins`,
      );
    }
    if (status === "diverged")
      remarks.push(
        `${method} diverged: it ended where the weight is zero, so the means are those of the best state found`,
      );
    return {
      method,
      exact: false,
      ...describe(job, subject, {
        law,
        offset: peak.offset,
        marginals: spinMarginals(means),
        remarks,
      }),
      converged: status === "converged",
    };
  });
}
