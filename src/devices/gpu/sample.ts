// A sweep's cell, from the random draw to Err, in one submission for each batch of samples.

import {
  OBSERVABLE_NAMES,
  hasZeroMeans,
  needsWeights,
  sampleCost,
  type Cell,
  type Scores,
} from "../../methods/score.ts";
import { COUPLINGS, FIELDS, typicalEnergy } from "../../models/ensemble.ts";
import { inOrder, ranges } from "../batching.ts";
import { NUDGE, methodStage } from "./approximate.ts";
import { PROBLEM_WORDS, WEIGHTING_WORDS, packBatch, termPlanes } from "./buffers.ts";
import type { Variant } from "./kernels.ts";
import { IN_FLIGHT, type Program, type Queue, type Stage } from "./queue.ts";
import { THREADS, shapeOf } from "./shape.ts";
import { weightForm } from "./weighting.ts";

function programFor(cell: Cell): Program {
  const { ensemble, law, methods, observables } = cell;
  const { n } = ensemble;
  const { constants, workgroups, parts, record } = shapeOf(n, false);
  const perSample = (variant: Variant): Stage => ({ variant, workgroups: 1 / THREADS });

  // A floor rules out the cut-off, unless it is so small that rounding could undo it.
  const cutOff = (law.floor ?? 0) < 1e-4 * n * Math.abs(law.r * law.beta) * typicalEnergy(ensemble);
  const form = weightForm(law.r, cutOff && law.r > 0);
  const weighted = needsWeights(cell);
  // The last code is a spare, since an array cannot be empty.
  const codes = `array(${[...observables.map((name) => OBSERVABLE_NAMES.indexOf(name)), 0].join()})`;
  const columns = { N: n, THREADS, OBSERVABLES: observables.length };

  return {
    stages: [
      perSample({ file: "sweep/draw", constants: { N: n, THREADS, FIELDS, COUPLINGS } }),
      { variant: { file: "enumerate/extremes", constants }, workgroups },
      perSample({ file: "sweep/resolve", constants: { ...constants, NUDGE: `${NUDGE}` } }),
      ...(weighted
        ? [
            {
              variant: {
                file: "enumerate/sum",
                constants: { ...constants, ...form.constants },
                conditions: form.conditions,
              },
              workgroups,
            },
          ]
        : []),
      perSample({
        file: "sweep/observe",
        constants: { ...constants, ...columns, OBSERVABLE_CODES: codes },
        conditions: { WEIGHTED: weighted, SCORED: methods.length > 0 },
      }),
      ...methods.flatMap((method, k) => [
        methodStage(method, n, law.r),
        perSample({ file: "sweep/score", constants: { ...columns, METHOD: k } }),
      ]),
    ],
    words: {
      terms: termPlanes(n),
      weightings: WEIGHTING_WORDS,
      problems: PROBLEM_WORDS,
      partials: parts * record,
      truths: n + 1,
      estimates: n + 1,
      columns: observables.length + methods.length,
    },
    outputs: ["columns", "tallies"],
    cost: sampleCost(cell),
  };
}

/** The floats of a `Batch`. */
function lawFloats(cell: Cell): number[] {
  const {
    ensemble: { mu, sd, fieldSd },
    law: { r, floor, offset },
  } = cell;
  // The terms carry β, so at β = 0 they would lose the energies. This β changes no weight in float32.
  const beta = cell.law.beta || 1e-20 / typicalEnergy(cell.ensemble);
  const level = floor === undefined ? offset : r && (floor - 1) / r;
  const law = [beta, r, 1 - r, floor ?? 0, level, 1 + r * offset];
  return [beta * mu, beta * sd, beta * fieldSd, ...law, Number(hasZeroMeans(cell))];
}

export async function* sampleOnGpu(queue: Queue, cell: Cell, samples: number): AsyncGenerator<Scores> {
  const program = programFor(cell);
  const { n, seed } = cell.ensemble;
  const submissions = inOrder(
    ranges(samples, () => queue.capacity(program)),
    IN_FLIGHT,
    async ({ first, count }) => {
      const batch = packBatch(count, n, seed, first, lawFloats(cell));
      return {
        count,
        readback: await queue.run(program, count, {
          batch,
          tallies: new Uint32Array(1 + cell.methods.length),
        }),
      };
    },
  );
  for await (const { count, readback } of submissions) {
    const [planes, tallies] = readback.outputs;
    const [invalid, ...unconverged] = new Uint32Array(tallies.buffer, tallies.byteOffset, tallies.length);
    const columns = Array.from({ length: planes.length / count }, (_, k) =>
      planes.subarray(k * count, (k + 1) * count),
    );
    yield { count, columns, invalid, unconverged };
    readback.release();
  }
}
