// The extremes of a model's energy, as far as a search finds them. Twin of shaders/approximate/walk/anneal.wgsl.

import { Dice } from "../../math/random.ts";
import { varianceOf, type Configuration, type Graph } from "../../models/graph.ts";
import { peakOf, type Law } from "../../models/law.ts";
import type { Extremes } from "../exact.ts";
import { BARRED } from "./ladder.ts";
import type { Setting } from "./problem.ts";
import { sizeOfGraph, type Size } from "./size.ts";
import { walkerOn } from "./walker.ts";

/** The states of highest and of lowest E that are known. */
export interface Ends {
  highest: Configuration;
  lowest: Configuration;
  extremes: Extremes;
}

export function settingOf<Kind extends Graph>(graph: Kind, ends: Ends, law: Law): Setting<Kind> {
  const { beta } = law;
  const { extremes } = ends;
  const { min, max } = extremes;
  const peak = peakOf(law, -beta * (beta < 0 ? max : min), Math.abs(beta) * (max - min));
  return { graph, law, peak, extremes, best: beta < 0 ? ends.lowest : ends.highest };
}

/** Whether the offset, or the model's validity, can rest on an extreme of E, which averages `constant`. */
export const restsOnExtremes = ({ r, beta, floor, offset }: Law, constant: number): boolean =>
  floor !== undefined || r < 0 || !(1 + r * (offset + beta * constant) > 0);

/** The purpose of the search's random stream. */
export const SEARCH = 3;

/** β runs between these, in units of one over a typical local field. The last sweeps are greedy. */
export const HOT = 0.3;
export const COLD = 6;
export const GREEDY_SWEEPS = 4;

/** Even runs look for the highest E, and odd ones for the lowest. */
export interface Effort {
  runs: number;
  steps: number;
}

/** Enough for a state to start from. */
export const QUICK_SEARCH: Effort = { runs: 2, steps: GREEDY_SWEEPS };
export const FULL_SEARCH: Effort = { runs: 16, steps: 256 };

/** In enumerated states that take as long. */
export const searchCost = ({ sweep }: Size, { runs, steps }: Effort): number => runs * steps * sweep;

/** The full search, cut down where it would take more than about a second. */
export function effortFor(graph: Graph): Effort {
  const sweeps = 2 ** 29 / sizeOfGraph(graph).sweep;
  const runs = 2 * Math.min(Math.ceil(sweeps / FULL_SEARCH.steps / 2), FULL_SEARCH.runs / 2);
  return { runs, steps: Math.min(Math.max(Math.ceil(sweeps / runs), 64), FULL_SEARCH.steps) };
}

export interface Find {
  configuration: Configuration;
  /** With the constant, or NaN if the state is forbidden. */
  energy: number;
}

/** Simulated annealing, which depends on the model alone. */
export function anneal(graph: Graph, { steps }: Effort, run: number): Find {
  const walker = walkerOn(graph);
  const dice = new Dice({ seed: 0, n: graph.n, sample: 0, purpose: SEARCH }, run);
  const unit = (run % 2 === 0 ? 1 : -1) / (Math.sqrt((2 * varianceOf(graph)) / graph.n) || 1);
  const cooling = steps - GREEDY_SWEEPS;
  const rungAt = (step: number) => {
    const beta = step < cooling ? HOT * (COLD / HOT) ** (step / cooling) : 1e6;
    return { r: 0, top: 0, slope: beta * unit, power: 1, penalty: step < cooling ? 4 * beta : BARRED };
  };
  walker.scatter(dice.turnTo(0));
  let found: Find | undefined;
  for (let step = 0; step < steps; step++) {
    walker.sweep(rungAt(step), dice.turnTo(1 + step));
    if (2 * step < cooling) continue;
    const here = walker.settle(rungAt(step));
    if (!found || Number.isNaN(found.energy) || unit * here.energy > unit * found.energy) found = here;
  }
  // Finds the energy afresh, without the rounding of all those moves.
  walker.moveTo(found!.configuration);
  const { configuration, energy } = walker.settle(rungAt(steps));
  return { configuration, energy: energy + graph.constant };
}

/** Nothing, if every find is forbidden. */
export function endsAmong(finds: Find[]): Ends | undefined {
  const allowed = finds.filter(({ energy }) => !Number.isNaN(energy)).toSorted((a, b) => a.energy - b.energy);
  const [lowest, highest] = [allowed[0], allowed.at(-1)];
  return (
    highest && {
      highest: highest.configuration,
      lowest: lowest.configuration,
      extremes: { min: 0 - highest.energy, max: 0 - lowest.energy },
    }
  );
}
