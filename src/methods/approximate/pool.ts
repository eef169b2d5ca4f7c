// The chains' common answer, with error bars and a check that they agree. Twin of shaders/approximate/walk/pool.wgsl.

import { zeros } from "../../math/zeros.ts";
import { countValues } from "../../models/graph.ts";
import type { Collector, Schedule } from "./approximation.ts";
import { statusOf, type Estimate, type Problem } from "./problem.ts";
import { unseenAmong } from "./summits.ts";

export const CHAINS = 16;

/** Student's t for 95% and 15 degrees of freedom. */
export const QUANTILE = 2.13;

/** So that some sweeps are left after the burn-in. */
export const MIN_SWEEPS = 32;
export const MAX_SWEEPS = 2 ** 22;

/** The sweeps that are not recorded. The rest make two equal halves. */
export function burnIn(steps: number): number {
  const least = Math.max(steps >> 2, MIN_SWEEPS / 2);
  return least + ((steps - least) % 2);
}

/** A state that was never met may still have about this probability. */
export const resolutionOf = ({ steps }: Schedule): number => 1 / (CHAINS * (steps - burnIn(steps)));

/**
 * Chains disagree when their means vary this many times more than their own halves account for: over all the values, or
 * on one of `count`. With an F distribution of 15 and 16 degrees of freedom, chance does that in about 1 model in 500.
 */
export const DISCORD = 5;
export const discordAmong = (count: number): number => DISCORD * count ** (1 / 7);

/** Chains that are still leaving their start all move the same way. Chance gives that this share of their moves in 1 model in 200. */
export const DRIFT = 0.42;

/** A large model has a few slow corners. Up to this share of the values, only their own bars are widened. */
export const SLOW_SHARE = 0.01;

export class Pool implements Collector {
  readonly toBeat = Infinity;
  private readonly sums: Record<
    "means" | "squares" | "within" | "drift" | "lowest" | "highest",
    Float64Array
  >;
  private added = 0;
  private energy = 0;
  private highest = -Infinity;

  constructor(
    private readonly problem: Problem,
    private readonly schedule: Schedule,
  ) {
    const vector = (value: number) => zeros(countValues(problem.graph)).fill(value);
    this.sums = {
      means: vector(0),
      squares: vector(0),
      within: vector(0),
      drift: vector(0),
      lowest: vector(1),
      highest: vector(-1),
    };
  }

  add({ values, errors, energy, highest }: Estimate): void {
    const { sums } = this;
    this.added++;
    for (let at = 0; at < values.length; at++) {
      const gap = values[at] - sums.means[at];
      sums.means[at] += gap / this.added;
      sums.squares[at] += gap * (values[at] - sums.means[at]);
      sums.within[at] += errors![at] ** 2;
      sums.drift[at] += errors![at] / CHAINS;
      sums.lowest[at] = Math.min(sums.lowest[at], values[at]);
      sums.highest[at] = Math.max(sums.highest[at], values[at]);
    }
    this.energy += energy! / CHAINS;
    this.highest = Math.max(this.highest, highest!);
  }

  estimate(): Estimate {
    const { means, squares, within, drift, lowest, highest } = this.sums;
    const resolution = resolutionOf(this.schedule);
    const limit = discordAmong(means.length);
    const between = (at: number) => squares[at] / (CHAINS - 1);
    const noise = (at: number) => within[at] / CHAINS + resolution ** 2;
    const isSlow = (at: number) => between(at) > limit * noise(at);
    const total = (term: (at: number) => number) => means.reduce((sum, _, at) => sum + term(at), 0);
    const agree =
      total(between) <= DISCORD * total(noise) &&
      total((at) => drift[at] ** 2) <= DRIFT * total(noise) &&
      total((at) => Number(isSlow(at))) <= SLOW_SHARE * means.length;
    // The chains share one search for rivals, whose luck does not average out.
    const luck = (at: number) => (this.problem.rivals?.length ? Math.max(between(at) - noise(at), 0) : 0);
    const least = resolution + unseenAmong(this.problem.rivals);
    const errors = means.map((mean, at) => {
      const [above, below] = [highest[at] - mean, mean - lowest[at]];
      // Where the chains are trapped, the truth may be any mixture of their answers.
      if (!agree || isSlow(at)) return least + Math.max(above, below);
      // A lopsided spread means rare excursions, and chance may have withheld two more.
      return (
        least + QUANTILE * Math.sqrt(between(at) / CHAINS + luck(at)) + (2 * Math.abs(above - below)) / CHAINS
      );
    });
    // A state beyond the best known can prove the law invalid.
    const { r, top, peak } = this.problem;
    const valid = peak + r * Math.max(this.highest - top - 1e-9 * Math.abs(top), 0) > 0;
    return {
      values: means,
      errors,
      status: valid ? statusOf(agree) : "diverged",
      energy: this.energy,
      highest: this.highest,
    };
  }
}
