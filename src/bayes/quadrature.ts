// Integrals over a posterior: a grid around each peak, widened and refined until they settle.

import { InputError } from "../errors.ts";
import type { Job } from "../jobs/job.ts";
import { sumOver, tabled } from "../math/vectors.ts";
import { gridAround, type Grid } from "./grid.ts";
import type { Posterior } from "./posterior.ts";

interface Integral {
  /** The posterior mean. */
  mean: number;
  /** As shares of the mean of its size: what changes if every other node is dropped, and what a unit of t holds at the edge. */
  roughness: number;
  tail: number;
}

export interface Quadrature {
  /** The weights of all their nodes add up to 1. */
  grids: Grid[];
  /** Of 1, of each η, of each u less the first peak's, and of the square of that. */
  mass: Integral;
  eta: Integral[];
  shifts: Integral[];
  squares: Integral[];
  /** The worst among the mass and η, and the worse of the two. */
  roughness: number;
  tail: number;
  error: number;
}

async function integrate(job: Job, posterior: Posterior, step: number, half: number): Promise<Quadrature> {
  const size = posterior.family.parameters.length;
  const grids: Grid[] = [];
  for (const peak of posterior.peaks) grids.push(await gridAround(job, posterior, peak, step, half));
  const [fine, coarse, sizes, tails] = (["fine", "coarse", "sizes", "tails"] as const).map((key) =>
    tabled(grids[0][key].length, (k) => sumOver(grids.length, (each) => grids[each][key][k])),
  );
  for (const { nodes } of grids) for (const node of nodes) node.weight /= fine[0];
  const [mass, ...rest] = fine.map((sum, k) => ({
    mean: sum / fine[0],
    roughness: Math.abs(sum - 2 ** size * coarse[k]) / sizes[k] || 0,
    tail: tails[k] / step / sizes[k] || 0,
  }));
  const [eta, shifts, squares] = [posterior.means.length, size, size].map((count) => rest.splice(0, count));
  const [roughness, tail] = (["roughness", "tail"] as const).map((key) =>
    Math.max(...[mass, ...eta].map((each) => each[key])),
  );
  return { grids, mass, eta, shifts, squares, roughness, tail, error: Math.max(roughness, tail) };
}

/** An integral with more than this in its tail is taken not to exist. */
const MAX_TAIL = 3e-3;

export const exists = ({ tail }: Integral): boolean => tail < MAX_TAIL;

function checked(quadrature: Quadrature): Quadrature {
  const { mass, eta, grids, roughness } = quadrature;
  if (!exists(mass) || grids[0].nodes.length === 0)
    throw new InputError(
      "the posterior is improper, or nearly so: its integral goes on growing with the range. Give more rows, or a prior that falls faster",
    );
  if (!eta.every(exists))
    throw new InputError(
      "the mixture has no finite means, and so no projection: give more rows, or a prior that falls faster",
    );
  if (roughness > 0.1)
    throw new InputError(
      "the posterior is too rough to integrate, as when it lies along a thin curved ridge: narrow the family's bounds, or choose parameters that straighten it",
    );
  return quadrature;
}

/** By the number of parameters. Few can afford fine steps, which the intervals gain from. */
const FIRST_STEPS = [1 / 128, 1 / 16, 1 / 4, 1 / 3];

export const MAX_PARAMETERS = FIRST_STEPS.length;

/** |t| reaches 27 standard deviations at first. Only tails that fall as a power need more than 1,500. */
const REACHES = [4, 6, 8, 16, 32];

/** The work that one pass may take, where a node takes this much beside its ambient family's share. */
const BUDGET = 2e8;
const NODE_COST = 200;

/** Widens and refines the grids until the means of F have settled, or until that would take too long. */
export async function quadratureOf(job: Job, posterior: Posterior): Promise<Quadrature> {
  const { family, prior, peaks } = posterior;
  const size = family.parameters.length;
  const halfOf = (step: number, reach: number) => 2 * Math.ceil(reach / step / 2);
  const costOf = (step: number, reach: number) =>
    (2 * halfOf(step, reach) + 1) ** size * (NODE_COST + family.ambient.cost) * (prior.along ? 4 : 1);
  let [step, [reach, ...wider]] = [FIRST_STEPS[size - 1], REACHES];
  while (step < 1 / 4 && costOf(step, reach) > BUDGET) step *= 2;
  await job.expect(10 * peaks.length * costOf(step, reach), "use fewer spins or fewer parameters");
  for (;;) {
    const found = await integrate(job, posterior, step, halfOf(step, reach));
    const { tail, roughness } = found;
    const isShort = tail > Math.max(1e-11, reach < 8 ? 0 : roughness) && wider.length > 0;
    const isRough = roughness > Math.max(1e-7, 10 * step * tail) && step > FIRST_STEPS[0] / 16;
    if (isShort && costOf(step, wider[0]) <= BUDGET) reach = wider.shift()!;
    else if (isRough && peaks.length * costOf(step / 2, reach) <= BUDGET) step /= 2;
    else return checked(found);
  }
}
