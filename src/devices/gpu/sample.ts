// A sweep's cell, from the random draw to Err, in one program for each batch of samples.

import { isMeanField, type Plan } from "../../methods/approximate/approximations.ts";
import {
  COLUMN_NAMES,
  columnsOf,
  hasZeroMeans,
  isKnown,
  needsMeans,
  needsTruth,
  sampleCost,
  searchEffort,
  type Cell,
  type Scores,
} from "../../methods/score.ts";
import { COUPLINGS, FIELDS, typicalEnergy } from "../../models/ensemble.ts";
import { inOrder, ranges } from "../batching.ts";
import { NUDGE } from "./approximate/approximate.ts";
import { denseLayout, graphWords, onGraphs } from "./approximate/layout.ts";
import { routineFor, searchRoutine, takesThreads } from "./approximate/routines.ts";
import { PROBLEM_WORDS, WEIGHTING_WORDS, packBatch, termPlanes } from "./buffers.ts";
import type { Variant } from "./kernels.ts";
import { join, type Program, type Routine } from "./program.ts";
import { IN_FLIGHT, type Queue } from "./queue.ts";
import { THREADS, shapeOf } from "./shape.ts";
import { weightForm } from "./weighting.ts";

const perSample = (variant: Variant, words: Routine["words"] = {}): Routine => ({
  stages: [
    { variant: { ...variant, constants: { ...variant.constants, THREADS } }, workgroups: 1 / THREADS },
  ],
  words,
});

const POSING = { NUDGE: `${NUDGE}` };

/** Into `graphs`, or else into `terms`. */
function drawing({ ensemble: { n }, reference }: Cell, square: boolean): Routine {
  const layout = denseLayout(n);
  const lanes = square ? Math.min(2 ** Math.ceil(Math.log2((n * n) / 32 + 1)), 2 ** 13) : 1;
  const variant = onGraphs(layout, {
    file: "sweep/draw",
    constants: { THREADS, LANES: lanes, FIELDS, COUPLINGS },
    conditions: { SQUARE: square, ENUMERATED: !reference },
  });
  return {
    stages: [{ variant, workgroups: lanes / THREADS }],
    words: square ? { graphs: graphWords(layout) } : { terms: termPlanes(n) },
  };
}

function enumerating(cell: Cell): Routine {
  const { ensemble, law, plans } = cell;
  const { n } = ensemble;
  const { constants, workgroups, parts, record } = shapeOf(n, false);
  // A floor rules out the cut-off, unless it is so small that rounding could undo it.
  const cutOff = (law.floor ?? 0) < 1e-4 * n * Math.abs(law.r * law.beta) * typicalEnergy(ensemble);
  const form = weightForm(law.r, cutOff && law.r > 0);
  const sum = {
    file: "enumerate/sum",
    constants: { ...constants, ...form.constants },
    conditions: form.conditions,
  };
  const needsBest = plans.some(({ method }) => !isMeanField(method));
  return join(
    drawing(cell, false),
    {
      stages: [{ variant: { file: "enumerate/extremes", constants }, workgroups }],
      words: { partials: parts * record },
    },
    perSample({ file: "sweep/resolve", constants: { ...constants, ...POSING, NEEDS_BEST: `${needsBest}` } }),
    { stages: needsTruth(cell) ? [{ variant: sum, workgroups }] : [], words: {} },
  );
}

export function programFor(cell: Cell): Program {
  const { ensemble, law, plans, reference } = cell;
  const { n } = ensemble;
  const layout = denseLayout(n);
  const columns = columnsOf(cell);
  const counts = { N: n, OBSERVABLES: columns.length };
  const estimated = reference && needsTruth(cell) ? [reference] : [];
  // A thread would need the best state as bits, which the search does not give.
  const inThreads = (plan: Plan) => !reference && takesThreads(plan, layout);
  const routineOf = (plan: Plan) => routineFor(plan, layout, law.r, { threads: inThreads(plan) });

  const observing = perSample(
    {
      file: "sweep/observe",
      constants: {
        ...(!reference && shapeOf(n, false).constants),
        ...counts,
        // The last code is a spare, since an array cannot be empty.
        OBSERVABLE_CODES: `array(${[...columns.map((name) => COLUMN_NAMES.indexOf(name)), 0].join()})`,
        KNOWN: COLUMN_NAMES.reduce((bits, name, k) => bits | (Number(isKnown(cell, name)) << k), 0),
      },
      conditions: {
        ENUMERATED: !reference,
        WEIGHTED: !reference && needsTruth(cell),
        ESTIMATED: estimated.length > 0,
        SAMPLED: reference?.method === "gibbs",
        MEANS: needsMeans(cell),
      },
    },
    {
      weightings: WEIGHTING_WORDS,
      problems: PROBLEM_WORDS,
      truths: n + 1,
      columns: columns.length + plans.length,
    },
  );
  const routine = join(
    ...(reference
      ? [drawing(cell, true), searchRoutine(layout, searchEffort(cell), POSING), ...estimated.map(routineOf)]
      : [enumerating(cell), ...(plans.every(inThreads) ? [] : [drawing(cell, true)])]),
    observing,
    ...plans.flatMap((plan, k) => [
      routineOf(plan),
      perSample({ file: "sweep/score", constants: { ...counts, METHOD: k } }),
    ]),
  );
  return { ...routine, outputs: ["columns", "tallies"], cost: sampleCost(cell) };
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
          tallies: new Uint32Array(1 + cell.plans.length),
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
