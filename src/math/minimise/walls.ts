// Keeps a step inside a domain whose walls a quadratic model sees only from very near.

import { dot, plus, times } from "../vectors.ts";

/** A step reaches it where normal·step = −distance. */
export interface Wall {
  normal: number[];
  distance: number;
}

/** Some of the walls that a step goes over `TOO_FAR` of the way to. None, only if there are none. */
export type FindWalls = (step: number[]) => Promise<Wall[]>;

/** A step that goes too far is stopped at the second share of the way, so that the same wall is not found again at once. */
export const TOO_FAR = 0.9;
const FAR_ENOUGH = 0.8;

/** For each coordinate. */
const MAX_BENDS = 4;

/**
 * Each wall that is met stiffens the Hessian along its normal, just enough to stop the step. `divide` inverts the Hessian,
 * and Sherman and Morrison's formula keeps that up to date. Once there are too many, further walls shorten the step.
 */
export async function withinWalls(
  step: number[],
  divide: (vector: number[]) => number[],
  findWalls: FindWalls,
): Promise<number[]> {
  const bends: { way: number[]; gain: number }[] = [];
  function stopAt({ normal, distance }: Wall): number[] {
    const approach = -dot(normal, step);
    if (!(approach > TOO_FAR * distance)) return step;
    const kept = (FAR_ENOUGH * distance) / approach;
    if (bends.length >= MAX_BENDS * step.length) return times(step, kept);
    const way = divide(normal);
    for (const each of bends) {
      const share = each.gain * dot(each.way, normal);
      for (let k = 0; k < way.length; k++) way[k] -= share * each.way[k];
    }
    const gain = (1 - kept) / dot(normal, way);
    bends.push({ way, gain });
    return plus(step, way, gain * approach);
  }
  for (let before; step !== before;) {
    before = step;
    for (const wall of await findWalls(step)) step = stopAt(wall);
  }
  return step;
}
