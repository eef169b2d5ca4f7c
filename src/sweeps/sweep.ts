import { cpuDevice } from "../devices/cpu/cpu.ts";
import type { Device } from "../devices/device.ts";
import { cellLimit } from "../devices/gpu/limits.ts";
import { jobKeys, record, validate } from "../formats/validate.ts";
import { enumerateSpins } from "../jobs/passes.ts";
import { SpinPass } from "../methods/enumerate/spins.ts";
import { Job, type JobOptions, type Provenance } from "../jobs/job.ts";
import {
  emptyScores,
  hasZeroMeans,
  isKnown,
  restsOnSearch,
  sampleCost,
  score,
  type Cell,
} from "../methods/score.ts";
import { aimOf, drawLandscape, truthOf } from "../methods/truth.ts";
import { cellAt, gridOf, type Axes } from "./grid.ts";
import { resolveSpec, type Preset, type ResolvedSpec, type SweepSpec } from "./spec.ts";
import { Tally, type Outcome } from "./tally.ts";

/** The spec's keys override those of the first argument. */
export interface SweepOptions extends SweepSpec, JobOptions {}

export interface CellResult extends Axes, Outcome {}

export interface SweepResult extends Provenance {
  spec: ResolvedSpec;
  cells: CellResult[];
}

/** Beyond this many spins, sampling costs less. */
const LARGE_FOR_ENUMERATION = 28;

const jobSchema = record(jobKeys);

/** Draws random models over a grid of cells, solves each, and scores approximations against that. */
export async function sweep(base: SweepSpec | Preset, options: SweepOptions = {}): Promise<SweepResult> {
  const { backend, signal, onProgress, onWarning, ...overrides } = options;
  validate(jobSchema, { backend, signal, onProgress, onWarning }, "the options");
  const job = new Job(options);
  const spec = resolveSpec(base, overrides);
  const grid = gridOf(spec).map((point) => ({ axes: point.axes, cell: cellAt(spec, point) }));
  const limits = grid.map(({ cell }) => cellLimit(cell));
  const workload = {
    cost: grid.reduce((sum, { cell }) => sum + spec.samples * sampleCost(cell), 0),
    beyondGpu: limits.every(Boolean) ? limits[0] : undefined,
  };
  const isLarge = ({ reference, ensemble }: Cell) => !reference && ensemble.n > LARGE_FOR_ENUMERATION;
  await job.start(
    workload,
    undefined,
    grid.some(({ cell }) => isLarge(cell)) ? "the reference gibbs would be quicker" : undefined,
  );
  const handedOver = job.device.backend === "gpu" ? limits.filter(Boolean) : [];
  if (handedOver.length > 0) {
    job.warn(
      `${handedOver.length} of ${grid.length} cells run on the CPU, the first because ${handedOver[0]}`,
    );
  }
  for (const { cell } of grid) reportCaveats(job, cell);

  const cells: CellResult[] = [];
  for (const [k, { axes, cell }] of grid.entries()) {
    const device = limits[k] ? cpuDevice(spec.samples * sampleCost(cell)) : job.device;
    cells.push({ ...axes, ...(await runCell(job, device, cell, spec.samples)) });
  }
  reportLosses(job, spec, cells);
  return { ...job.provenance(), spec, cells };
}

async function runCell(job: Job, device: Device, cell: Cell, samples: number): Promise<Outcome> {
  const tally = new Tally(cell);
  if (cell.reference || cell.ensemble.n <= device.sampleSpins) {
    for await (const scores of device.sample(cell, samples)) {
      await tally.add(scores);
      job.advance(scores.count * sampleCost(cell));
    }
  } else {
    // One sample is work enough for the whole device, and the methods cost nothing beside it.
    for (let sample = 0; sample < samples; sample++) {
      const [pass] = await enumerateSpins(
        job,
        [new SpinPass(drawLandscape(cell, sample), aimOf(cell))],
        device,
      );
      const scores = emptyScores(cell, 1);
      score(cell, truthOf(cell, sample, pass), scores, 0);
      await tally.add(scores);
      job.advance(sampleCost(cell) - 2 ** cell.ensemble.n);
    }
  }
  return tally.outcome();
}

function reportCaveats(job: Job, cell: Cell): void {
  if (cell.plans.length > 0 && hasZeroMeans(cell))
    job.warn(
      "where the fields or beta are zero so are the true means, and the errors there are absolute: Σ|estimate|/N",
    );
  const unknown = cell.observables.filter((name) => !isKnown(cell, name));
  if (unknown.length > 0)
    job.warn(`where the reference is ${cell.reference!.method}, it gives no ${unknown.join(" and no ")}`);
  if (restsOnSearch(cell))
    job.warn(
      `where the reference is ${cell.reference!.method}, floors and ground energies are estimated by a search`,
    );
}

function reportLosses(job: Job, spec: ResolvedSpec, cells: CellResult[]): void {
  const report = (lost: (cell: CellResult) => number, what: string) => {
    const count = cells.reduce((sum, cell) => sum + lost(cell), 0);
    if (count > 0) job.warn(`${count} of ${spec.samples * cells.length} samples ${what}`);
  };
  report(
    (cell) => cell.invalid,
    cells.every(({ reference }) => reference === "enumerate")
      ? "are invalid (a bracket ≤ 0 above alpha = 1, or every weight zero) and are left out; a floor avoids that"
      : "are invalid, or have no answer from the reference, and are left out",
  );
  for (const method of spec.methods) {
    report(
      (cell) => cell.diverged[method] ?? 0,
      `are left out of the errors of ${method}, which diverged on them`,
    );
  }
}
