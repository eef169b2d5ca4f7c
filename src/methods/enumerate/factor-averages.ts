// A factor model's averages, from as many passes as its marginals need.

import { variablesOf } from "../../models/factor-model.ts";
import type { Averages } from "../exact.ts";
import { cover, covers, type FactorPass } from "./factors.ts";
import type { Landscape } from "./landscape.ts";
import type { Aim } from "./pass.ts";
import type { FactorTerrain } from "./terrain.ts";
import { tile, type Axes, type Tiling } from "./tiling.ts";

/** Somewhere to run passes. */
export interface FactorPasses {
  axes: Axes<number>;
  /** Is told how many are to come. */
  expect?(count: number): void;
  /** Repeats the pass until it has settled. */
  sum(landscape: Landscape<FactorTerrain>, aim: Aim, tiling: Tiling): Promise<FactorPass>;
  /** Not yet normalised. The landscape's extremes must be proven, and its variables single digits. */
  census(landscape: Landscape<FactorTerrain>): Promise<Float64Array>;
}

/** Nothing, if the landscape proves invalid. */
export async function factorAverages(
  landscape: Landscape<FactorTerrain>,
  aim: Aim,
  passes: FactorPasses,
): Promise<Averages | undefined> {
  const { terrain } = landscape;
  const { model, digits, heights } = terrain;
  const wanted = [...variablesOf(model).map((i) => [i]), ...(aim.scopes ?? [])];
  const tables = new Map<number[], number[]>();
  const split = wanted.map((scope) => digits.split(scope));
  const arrangements = cover(heights, passes.axes, split);
  passes.expect?.(arrangements.length);

  let scalars: ReturnType<FactorPass["scalars"]> | undefined;
  for (const arrangement of arrangements) {
    const scopes = split.filter((scope) => !tables.has(scope) && covers(arrangement, scope));
    const pass = scalars
      ? await passes.sum(landscape, { escort: aim.escort, scopes }, tile(heights, arrangement))
      : await passes.sum(landscape, { ...aim, scopes }, terrain.tiling(passes.axes));
    if (!landscape.isValid) return undefined;
    scalars ??= pass.scalars();
    for (const scope of scopes) tables.set(scope, pass.tableOver(scope));
  }
  const joints = wanted.map((scope, k) => digits.joinTable(scope, tables.get(split[k])!));
  return { ...scalars!, marginals: joints.splice(0, model.cardinalities.length), joints };
}
