// One model: its exact solution, and then the approximations.

import {
  InputError,
  compare,
  couplingsOf,
  draw,
  readModels,
  solve,
  spectrumOf,
  type AnyModelFile,
  type AnySolution,
  type ApproximationName,
  type Comparison,
  type Couplings,
  type DensityEntry,
  type LawSettings,
  type Provenance,
  type ReadOptions,
  type Spectrum,
  type SweepSpec,
} from "alphafield";
import type { Context } from "../protocol.ts";
import { about, asBlob, bytesOf } from "./files.ts";

/** `key` changes whenever the model does. */
export type Source = { key: string } & (
  | { spec: SweepSpec; file?: undefined }
  | { file: File; reading: ReadOptions }
);

export interface Question {
  source: Source;
  law: LawSettings;
}

interface Opened {
  key: string;
  model: AnyModelFile;
  couplings: Couplings;
  states: number;
  remarks: string[];
  /** It does not depend on the law. */
  density?: DensityEntry[];
}

/** States that take the CPU some milliseconds, and that are worth counting for a picture. */
const [FEW_STATES, COUNTED_STATES] = [2 ** 22, 2 ** 32];

let last: Opened | undefined;

async function open(source: Source): Promise<Opened> {
  if (last?.key === source.key) return last;
  const [{ model, remarks }, ...others] = source.file
    ? await readModels(await bytesOf(source.file), { ...source.reading, name: source.file.name })
    : [{ model: draw(source.spec) as AnyModelFile, remarks: [] as string[] }];
  if (others.length > 0)
    remarks.push(`the file holds ${others.length + 1} models, of which this is the first`);
  const couplings = couplingsOf(model);
  const states =
    model.cardinalities?.reduce((product, each) => product * each, 1) ?? 2 ** couplings.labels.length;
  return (last = { key: source.key, model, couplings, states, remarks });
}

/** The law that a file gives for itself. */
export const lawOf = (source: Source): Promise<LawSettings> =>
  about(source.file, async () => {
    const { alpha, q, beta, offset, floor } = (await open(source)).model;
    return { alpha, q, beta, offset, floor };
  });

export interface Picture
  extends Provenance, Pick<AnySolution, "method" | "exact" | "logZ" | "energy" | "offset"> {
  variables: number;
  couplings: Couplings;
  spectrum?: Spectrum;
  /** Whether the density of states is still being counted. */
  counting: boolean;
  solution: Blob;
}

export const solveModel = (
  { source, law }: Question,
  { hooks, onDevice, show }: Context<Picture>,
): Promise<Picture> =>
  about(source.file, async () => {
    const opened = await open(source);
    const { model, couplings, states, remarks } = opened;
    const isSmall = states <= FEW_STATES;
    const ask = (more: object) =>
      onDevice(isSmall, (backend) => solve(model, { ...law, ...more, ...hooks, backend }));
    const counted = { method: "enumerate", with: "density" };
    const found = await ask(isSmall ? (opened.density ? { method: "enumerate" } : counted) : {});
    opened.density ??= found.density;

    const { method, exact, logZ, energy, offset, backend, device, seconds, warnings, labels } = found;
    const pictureOf = (counting: boolean): Picture => ({
      method,
      exact,
      logZ,
      energy,
      offset,
      backend,
      device,
      seconds,
      warnings: [...remarks, ...warnings],
      variables: labels.length,
      couplings,
      spectrum: energy && opened.density && spectrumOf(found, opened.density),
      counting,
      solution: asBlob({ ...found, density: opened.density }),
    });
    if (!opened.density && energy && states <= COUNTED_STATES) {
      show(pictureOf(true));
      opened.density = (await ask(counted)).density;
    }
    return pictureOf(false);
  });

export type Attempt =
  | { method: ApproximationName; refusal: string }
  | (Comparison &
      Pick<Provenance, "seconds" | "backend" | "warnings"> & { converged: boolean; solution: Blob });

/** The page plots no more of one method's means. */
const MAX_POINTS = 300;

export async function approximate(
  { source, law, truth, methods }: Question & { truth: Blob; methods: ApproximationName[] },
  { hooks, onDevice, show }: Context<Attempt>,
): Promise<void> {
  const [{ model, states }, exact] = [await open(source), JSON.parse(await truth.text()) as AnySolution];
  for (const method of methods) {
    try {
      const found = await onDevice(states <= FEW_STATES, (backend) =>
        solve(model, { ...law, method, ...hooks, backend }),
      );
      const { means, ...comparison } = compare(exact, found);
      const { seconds, backend, warnings, converged = true } = found;
      const some = means.filter((_, k) => k % Math.ceil(means.length / MAX_POINTS) === 0);
      show({ ...comparison, means: some, seconds, backend, warnings, converged, solution: asBlob(found) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      show({ method, refusal: error.message });
    }
    // A small solve never leaves this thread, so a stop could not otherwise be heard.
    await new Promise((resolve) => setTimeout(resolve));
  }
}
