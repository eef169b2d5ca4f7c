// How a sweep finds what each of its samples is like: by enumeration, or by a search and the reference method.

import { drawModel } from "../models/ensemble.ts";
import { approximate } from "./approximate/approximations.ts";
import { problemOf, type Setting } from "./approximate/problem.ts";
import { anneal, endsAmong, settingOf, type Effort } from "./approximate/search.ts";
import { spinLandscape, type Landscape } from "./enumerate/landscape.ts";
import type { Aim } from "./enumerate/pass.ts";
import type { SpinPass } from "./enumerate/spins.ts";
import type { SpinTerrain } from "./enumerate/terrain.ts";
import { meanEnergy } from "./exact.ts";
import { needsTruth, searchEffort, type Cell, type Truth } from "./score.ts";

export const aimOf = (cell: Cell): Aim | undefined => (needsTruth(cell) ? {} : undefined);

export const drawLandscape = ({ ensemble, law }: Cell, sample: number): Landscape<SpinTerrain> =>
  spinLandscape(drawModel(ensemble, sample), law);

/** From a settled pass. Nothing, if the sample is invalid. */
export function truthOf({ ensemble }: Cell, sample: number, pass: SpinPass): Truth | undefined {
  if (!pass.landscape.isValid) return undefined;
  const { law, peak, terrain } = pass.landscape;
  const { model: graph, extremes, best } = terrain;
  return {
    problem: () => problemOf({ graph, law, peak, extremes, best }, ensemble.seed, sample),
    means: () => pass.means(),
    logZ: () => peak.logWeight + pass.scalars().logTotal,
    energy: () => meanEnergy(law, extremes, pass.scalars().drop),
    groundEnergy: extremes.min,
    offset: peak.offset,
    uncertainty: 0,
  };
}

export function drawSetting(
  { ensemble, law }: Pick<Cell, "ensemble" | "law">,
  sample: number,
  effort: Effort,
): Setting {
  const graph = drawModel(ensemble, sample);
  const finds = Array.from({ length: effort.runs }, (_, run) => anneal(graph, effort, run));
  return settingOf(graph, endsAmong(finds)!, law);
}

/** Nothing, if the sample is invalid or the reference has no answer. */
export function estimateTruth(cell: Cell, sample: number): Truth | undefined {
  // The mean energy comes with a factor β, so β must not vanish. This much changes no weight.
  const law = { ...cell.law, beta: cell.law.beta || 1e-100 };
  const setting = drawSetting({ ...cell, law }, sample, searchEffort(cell));
  const { peak, extremes } = setting;
  if (!(peak.bracket > 0)) return undefined;
  const problem = problemOf(setting, cell.ensemble.seed, sample);
  const estimate = needsTruth(cell) ? approximate({ plan: cell.reference!, problem }) : undefined;
  if (estimate?.status === "diverged") return undefined;
  return {
    problem: () => problem,
    means: () => estimate!.values,
    logZ: () => NaN,
    energy: () => -(estimate?.energy ?? NaN) / law.beta,
    groundEnergy: extremes.min,
    offset: peak.offset,
    uncertainty: estimate?.errors?.reduce((sum, error) => sum + error, 0) ?? NaN,
  };
}
