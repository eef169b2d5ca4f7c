// Which exact method takes a model.

import { speedUp } from "../devices/choose.ts";
import { InputError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { countStates } from "../models/factor-model.ts";
import type { Law } from "../models/law.ts";
import type { Model } from "../models/model.ts";
import { Eliminator } from "./eliminator.ts";
import { enumeratorFor, stateLimit, suitsSpins } from "./enumerator.ts";
import type { Solver } from "./solver.ts";

export const EXACT_METHODS = ["auto", "exact", "enumerate", "eliminate"] as const;

export type ExactMethod = (typeof EXACT_METHODS)[number];

/** So few states take no longer than planning an elimination. Whoever asks for the GPU gets it for anything that it does at once. */
const FEW_STATES = { auto: 2 ** 18, cpu: 2 ** 18, gpu: 2 ** 26 };

/** Elimination that costs less than this is over before a GPU would be open. */
const WORTH_A_GPU = 2 ** 29;

export interface Need {
  model: Model;
  laws: Law[];
  /** The scopes whose joint marginals each method is to give. */
  scopes(method: Solver["method"]): number[][];
  /** What the user can do if no exact method will serve. */
  cure: string;
}

export async function chooseSolver(job: Job, need: Need, method: ExactMethod): Promise<Solver> {
  const { model, laws, cure } = need;
  const states = countStates(model);
  // With no variable left there is nothing to eliminate.
  const eliminates =
    states > 1 && (method === "eliminate" || (method !== "enumerate" && states > FEW_STATES[job.backend]));
  const enumerationCost = method === "eliminate" ? Infinity : laws.length * states;
  const eliminator =
    eliminates && Eliminator.within(job, model, () => need.scopes("eliminate"), laws, enumerationCost);
  if (eliminator) {
    const cost = laws.reduce((sum, law) => sum + eliminator.workload(law).cost, 0);
    const rivalCost =
      enumerationCost / (cost > WORTH_A_GPU && states <= stateLimit(false) ? await speedUp(job.backend) : 1);
    eliminator.budget = rivalCost / laws.length;
    if (cost < rivalCost) return eliminator;
  }

  const tooWide = "no order was found that keeps elimination within its memory limit";
  if (method === "eliminate" && eliminates)
    throw new InputError(`${tooWide}: choose the method enumerate, or ${cure}`);
  const scopes = () => need.scopes("enumerate");
  const enumerator = states <= stateLimit(true) && enumeratorFor(job, model, scopes());
  if (enumerator) return enumerator;
  const bits = model.cardinalities.reduce((sum, each) => sum + Math.log2(each), 0);
  const limit = Math.log2(stateLimit(suitsSpins(model, [])));
  throw new InputError(
    `the model has 2^${Number(bits.toFixed(1))} states, enumeration stops at 2^${limit}${eliminates ? `, and ${tooWide}` : ""}: ${cure}`,
  );
}
