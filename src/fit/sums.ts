// What a fit needs from a pass over all the states, for w = B^(1/r) with the bracket B = 1 + r(θ·F + constant).

import { enumerationLimit } from "../devices/gpu/limits.ts";
import { cpuDevice } from "../devices/cpu/cpu.ts";
import type { Power } from "../devices/cpu/sum-powers.ts";
import type { Job } from "../jobs/job.ts";
import { enumerateSpins } from "../jobs/passes.ts";
import { POWERS_COST, sumPowers } from "../jobs/powers.ts";
import { Landscape } from "../methods/enumerate/landscape.ts";
import { SpinPass } from "../methods/enumerate/spins.ts";
import { SpinTerrain, signOf } from "../methods/enumerate/terrain.ts";
import type { Moments, PairFeatures, PairMoments } from "../models/features.ts";
import { lawOf, type Law } from "../models/law.ts";
import { pairIndex, type SpinModel } from "../models/spin-model.ts";

export interface Sums {
  logZ: number;
  /** Of Σ w^q, and the means of F under that escort. */
  logZq: number;
  eta: number[];
  /** If the states are wanted evenly: the means over them of F/B, and if it is known of log w. */
  even?: Pick<Moments, "total" | "first">;
  meanLog?: number;
  /** For a Hessian: the moments under the escort over B, and evenly under 1/B². */
  once?: PairMoments;
  evenTwice?: PairMoments;
}

/** Nothing, if the weights define no distribution. With `evenly`, none may be zero. */
export type SumStates = (model: SpinModel, r: number, evenly: boolean) => Promise<Sums | undefined>;

/** Roughly the passes that each minimiser takes. */
export const [NEWTON_PASSES, LBFGS_PASSES] = [40, 100];

/** In float64 on the CPU, with what a Hessian needs. */
export const exactSums =
  (job: Job, features: PairFeatures): SumStates =>
  async (model, r, evenly) => {
    const pair = (weighted: boolean): Power[] => [
      { weighted, divisions: 2, order: 4 },
      { weighted, divisions: 1, order: 2 },
    ];
    const powers =
      r === 0
        ? [{ weighted: true, divisions: 0, order: 4 }]
        : [...pair(true), ...(evenly ? pair(false) : [])];
    const states = 2 ** model.n;
    job.extend(POWERS_COST * states);
    const found = await sumPowers(job, model, r, powers, NEWTON_PASSES);
    if (!found || !(found.total > 0 && found.total < Infinity)) return undefined;
    const escortAt = r === 0 ? 0 : 1;
    const [zq] = found.sums[escortAt];
    const moments = powers.map(({ weighted, order }, k) =>
      features.moments(found.sums[k], order, 1 / (weighted ? zq : states)),
    );
    const [once, , evenTwice, even] = moments;
    const [logZ, logZq, meanLog] = [Math.log(found.total), Math.log(zq), found.logs / states];
    return { logZ, logZq, eta: moments[escortAt].first, even, meanLog, once, evenTwice };
  };

/** The means of F under each of some laws, by the enumeration kernels of the job's device. Nothing, if a law is invalid. */
export async function averagesUnder(job: Job, features: PairFeatures, model: SpinModel, laws: Law[]) {
  const terrains = new Map(
    [...new Set(laws.map(({ beta }) => signOf(beta)))].map((sign) => [sign, new SpinTerrain(model, sign)]),
  );
  const landscapes = laws.map((law) => new Landscape(terrains.get(signOf(law.beta))!, law));
  if (landscapes.some(({ law, isValid }) => law.r < 0 && !isValid)) return undefined;
  const cost = laws.length * 2 ** model.n;
  job.extend(cost);
  const device =
    job.device.backend === "cpu" || landscapes.some(enumerationLimit)
      ? cpuDevice(LBFGS_PASSES * cost)
      : job.device;
  const passes = await enumerateSpins(
    job,
    landscapes.map((each) => new SpinPass(each, { paired: true })),
    device,
  );
  if (!landscapes.every(({ isValid }) => isValid)) return undefined;
  return passes.map((pass) => {
    const [means, pairs, { logTotal, drop }] = [pass.means(), pass.correlations(), pass.scalars()];
    const { peak, law, terrain } = pass.landscape;
    return {
      logTotal: peak.logWeight + logTotal,
      energy: terrain.energyAt(terrain.top) - signOf(law.beta) * drop,
      means: features.spins.map(([i, j]) => (j === undefined ? means[i] : pairs[pairIndex(j, i)])),
    };
  });
}

/** Enough for a gradient. The escort w^q and the reciprocal 1/B are each a power law of the same energy. */
export const deviceSums =
  (job: Job, features: PairFeatures): SumStates =>
  async (model, r, evenly) => {
    const q = 1 - r;
    const laws = [{ ...lawOf({ beta: q }), r: r / q }, ...(evenly ? [lawOf({ q: 2, beta: -r })] : [])];
    const [escort, reciprocal] = (await averagesUnder(job, features, model, laws)) ?? [];
    if (!escort) return undefined;
    const total = reciprocal && Math.exp(reciprocal.logTotal) / 2 ** model.n;
    return {
      // w is w^q times the bracket.
      logZ: escort.logTotal + Math.log1p(r * escort.energy),
      logZq: escort.logTotal,
      eta: escort.means,
      even: reciprocal && { total, first: reciprocal.means.map((mean) => total * mean) },
    };
  };
