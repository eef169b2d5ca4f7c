// A thread's share of a sweep's cell. Twin of src/devices/gpu/sample.ts.

import type { FactorPasses } from "../../methods/enumerate/factor-averages.ts";
import { FactorPass } from "../../methods/enumerate/factors.ts";
import { SpinPass } from "../../methods/enumerate/spins.ts";
import type { Cell } from "../../methods/sweep/cell.ts";
import { eliminateTruth } from "../../methods/sweep/eliminated.ts";
import { factorTruth, spinPassFor, spinTruth } from "../../methods/sweep/enumerated.ts";
import { estimateTruth } from "../../methods/sweep/estimated.ts";
import { emptyScores, score, type Scores, type Truth } from "../../methods/sweep/score.ts";
import { drawSpins } from "../../models/ensembles/ensemble.ts";
import { eachSpinTerm, termPlanes } from "../../models/spin-model.ts";
import { upTo, type Range } from "../batching.ts";
import { sumBlock } from "./sum-block.ts";
import { CPU_AXES, censusOfParts, sumParts } from "./sum-parts.ts";

function enumerateSpins(cell: Cell, sample: number): Truth | undefined {
  for (let pass = spinPassFor(cell, sample); ; pass = new SpinPass(pass.landscape, pass.aim)) {
    pass.accept(sumBlock(pass.whole, true));
    if (pass.settle()) return spinTruth(cell, sample, pass);
  }
}

const onThisThread: FactorPasses = {
  axes: CPU_AXES,
  async sum(landscape, aim, tiling) {
    for (;;) {
      const pass = new FactorPass(landscape, aim, tiling);
      sumParts(tiling, pass.partsWeighing, [...upTo(tiling.parts)]).forEach((sum, part) =>
        pass.add(sum, part),
      );
      if (pass.settle()) return pass;
    }
  },
  async census(landscape) {
    const tiling = landscape.terrain.tiling(CPU_AXES);
    return censusOfParts(tiling, new FactorPass(landscape, {}, tiling).partsWeighing, [
      ...upTo(tiling.parts),
    ]);
  },
};

export async function scoreSamples({ first, count }: Range, cell: Cell): Promise<Scores> {
  const scores = emptyScores(cell, count);
  for (let row = 0, sample = first; row < count; row++, sample++) {
    const truth = cell.reference
      ? estimateTruth(cell, sample)
      : cell.elimination
        ? await eliminateTruth(cell, sample)
        : cell.ensemble.cardinalities
          ? await factorTruth(cell, sample, onThisThread)
          : enumerateSpins(cell, sample);
    if (truth === "declined") (scores.declined ??= []).push(row);
    else score(cell, truth, scores, row);
  }
  return scores;
}

/** For models that the GPU cannot draw itself: their terms times `beta`, in planes. */
export function drawPlanes(
  { first, count, beta }: Range & { beta: number },
  { ensemble }: Cell,
): Float32Array {
  const planes = new Float32Array(count * termPlanes(ensemble.n));
  for (let row = 0; row < count; row++)
    eachSpinTerm(
      drawSpins(ensemble, first + row),
      (term, plane) => (planes[plane * count + row] = beta * term),
    );
  return planes;
}
