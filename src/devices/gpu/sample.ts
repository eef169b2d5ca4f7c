// A sweep's cell, from the random draw to Err, in one program for each batch of samples.

import { isMeanField, type Plan } from "../../methods/approximate/approximations.ts";
import { denseSize } from "../../methods/approximate/size.ts";
import {
  COLUMN_NAMES,
  columnsOf,
  hasZeroMeans,
  isAbsolute,
  isKnown,
  needs,
  needsMeans,
  needsTruth,
  referenceOf,
  sampleCost,
  searchEffort,
  type Cell,
} from "../../methods/sweep/cell.ts";
import { countColumns, type Scores } from "../../methods/sweep/score.ts";
import {
  COUPLINGS,
  FIELDS,
  PATTERNS,
  hasRandomGraph,
  typicalEnergy,
} from "../../models/ensembles/ensemble.ts";
import { termPlanes } from "../../models/spin-model.ts";
import { cutRanges, inOrder, type Range } from "../batching.ts";
import { onCpu } from "../cpu/cpu.ts";
import { NUDGE } from "./approximate/approximate.ts";
import { denseLayout, graphWords, onGraphs } from "./approximate/layout.ts";
import { routineFor, searchRoutine, takesThreads } from "./approximate/routines.ts";
import { PROBLEM_WORDS, WEIGHTING_WORDS, packBatch } from "./buffers.ts";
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

/** Into `graphs`, or else into `terms`, unless the host has drawn them. */
function drawing({ ensemble, reference }: Cell, square: boolean): Routine {
  const { n, topology, couplings, patterns } = ensemble;
  const layout = denseLayout(n);
  const lanes = square ? Math.min(2 ** Math.ceil(Math.log2((n * n) / 32 + 1)), 2 ** 13) : 1;
  const uploaded = hasRandomGraph(ensemble);
  const lattice = topology.kind === "lattice" ? topology : undefined;
  const variant = onGraphs(layout, {
    file: "sweep/draw",
    constants: {
      THREADS,
      LANES: lanes,
      FIELDS,
      COUPLINGS,
      PATTERNS,
      PATTERN_COUNT: patterns,
      DIMENSIONS: lattice?.sides.length ?? 0,
      SIDES: `array(${lattice?.sides.map((side) => `${side}u`).join() ?? 0})`,
    },
    conditions: {
      SQUARE: square,
      ENUMERATED: !reference,
      [uploaded ? "UPLOADED" : couplings.toUpperCase()]: true,
      LATTICE: lattice !== undefined,
      PERIODIC: lattice?.periodic ?? false,
    },
  });
  return {
    stages: uploaded && !square ? [] : [{ variant, workgroups: lanes / THREADS }],
    words: { graphs: square ? graphWords(layout) : 0, terms: uploaded || !square ? termPlanes(n) : 0 },
  };
}

/** The shape of the enumeration, and what it adds up beside the means. */
function tilingOf(cell: Cell) {
  const [paired, magnetic, thermal] = [needs(cell, "pairs"), needs(cell, "census"), needs(cell, "variance")];
  return {
    ...shapeOf(cell.ensemble.n, false, { paired, magnetic, thermal }),
    conditions: { PAIRED: paired, MAGNETIC: magnetic, THERMAL: thermal },
  };
}

function enumerating(cell: Cell): Routine {
  const { ensemble, law, plans } = cell;
  const { n } = ensemble;
  const { constants, conditions, workgroups, parts, record } = tilingOf(cell);
  // A floor rules out the cut-off, unless it is so small that rounding could undo it.
  const cutOff = (law.floor ?? 0) < 1e-4 * n * Math.abs(law.r * law.beta) * typicalEnergy(ensemble);
  const form = weightForm(law.r, cutOff && law.r > 0);
  const sum = {
    file: "enumerate/sum",
    constants: { ...constants, ...form.constants },
    conditions: { ...conditions, ...form.conditions },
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

function programFor(cell: Cell): Program {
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
        ...(!reference && tilingOf(cell).constants),
        ...counts,
        FIRST_MEAN: columns.length + plans.length,
        // The last code is a spare, since an array cannot be empty.
        OBSERVABLE_CODES: `array(${[...columns.map((name) => COLUMN_NAMES.indexOf(name)), 0].join()})`,
        KNOWN: COLUMN_NAMES.reduce(
          (bits, name, k) => bits | (Number(isKnown(referenceOf(cell), name)) << k),
          0,
        ),
      },
      conditions: {
        ...(!reference && tilingOf(cell).conditions),
        KEEPS_MEANS: cell.keepsMeans,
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
      columns: countColumns(cell),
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
  return { ...routine, outputs: ["columns", "tallies"], cost: sampleCost({ ...cell, size: denseSize(n) }) };
}

/** The terms carry β, so at β = 0 they would lose the energies. This β changes no weight in float32. */
const betaOf = ({ law, ensemble }: Cell) => law.beta || 1e-15 / typicalEnergy(ensemble);

/** The floats of a `Batch`. */
function lawFloats(cell: Cell): number[] {
  const {
    ensemble: { mu, sd, fieldSd },
    law: { r, floor, offset },
  } = cell;
  const beta = betaOf(cell);
  const level = floor === undefined ? offset : r && (floor - 1) / r;
  const law = [beta, r, 1 - r, floor ?? 0, level, 1 + r * offset];
  return [beta * mu, beta * sd, beta * fieldSd, ...law, hasZeroMeans(cell) ? 2 : Number(isAbsolute(cell))];
}

/** A thread draws this many terms in some milliseconds. */
const TASK_TERMS = 2 ** 17;

async function drawOnHost(cell: Cell, range: Range): Promise<Float32Array> {
  const planes = termPlanes(cell.ensemble.n);
  const terms = new Float32Array(planes * range.count);
  const tasks = Array.from(
    cutRanges([range], () => TASK_TERMS / planes),
    (part) => ({ ...part, beta: betaOf(cell) }),
  );
  let row = 0;
  for await (const drawn of onCpu(32 * terms.length, "drawPlanes", tasks, cell)) {
    const count = drawn.length / planes;
    for (let plane = 0; plane < planes; plane++)
      terms.set(drawn.subarray(plane * count, (plane + 1) * count), plane * range.count + row);
    row += count;
  }
  return terms;
}

export async function* sampleOnGpu(
  queue: Queue,
  cell: Cell,
  samples: Iterable<Range>,
): AsyncGenerator<Scores> {
  const program = programFor(cell);
  const { n, seed } = cell.ensemble;
  const submissions = inOrder(
    cutRanges(samples, () => queue.capacity(program)),
    IN_FLIGHT,
    async ({ first, count }) => {
      const inputs = {
        batch: packBatch(count, n, seed, first, lawFloats(cell)),
        tallies: new Uint32Array(1 + cell.plans.length),
        terms: hasRandomGraph(cell.ensemble) ? await drawOnHost(cell, { first, count }) : undefined,
      };
      return { count, readback: await queue.run(program, count, inputs) };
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
