// What a sweep is to compute. fields.ts checks and describes each of these keys.

import type { Backend } from "../../devices/choose.ts";
import type { AnyModelFile } from "../../formats/model-file.ts";
import type { Axis } from "../../formats/validate.ts";
import type { StoreOptions } from "../../jobs/job.ts";
import type { Tuning } from "../../methods/approximate/approximation.ts";
import type { ApproximationName } from "../../methods/approximate/approximations.ts";
import type { ObservableName, Reference } from "../../methods/sweep/cell.ts";
import type { CouplingKind } from "../../models/ensembles/ensemble.ts";

export const GRAPHS = ["complete", "chain", "ring", "grid", "torus", "regular"] as const;

/** From the slowest to the fastest. */
export const AXES = ["n", "alpha", "q", "beta", "patterns", "mu", "variance"] as const;

export type AxisName = (typeof AXES)[number];

interface AxesSpec {
  /** The number of variables. Required. */
  n?: Axis;
  /** Default 1. */
  alpha?: Axis;
  /** In place of `alpha`. */
  q?: Axis;
  /** Default 1. */
  beta?: Axis;
  /** Of Hopfield's couplings. Default 3. */
  patterns?: Axis;
  /** Each coupling is mu + √variance·z. Default 0. */
  mu?: Axis;
  /** Default 1. */
  variance?: Axis;
}

/** The axes that it leaves out come from the spec. */
export interface CellSpec extends AxesSpec {
  /** Names its curve in a figure. */
  label?: string;
}

/** None of these changes a number, so they may differ between the runs of one sweep. */
export interface FigureOptions {
  title?: string;
  /** The horizontal axis. By default the last that varies. */
  x?: AxisName;
  /** Draws the errors on a logarithmic scale. */
  log?: boolean;
}

interface Settings extends Omit<Tuning, "stepSizes">, FigureOptions {
  /** Default 0. */
  offset?: number;
  /** In place of `offset`, and resolved for each sample. */
  floor?: number;
  /** z is normal (the default), ±1, or Σ ξ_i·ξ_j over random patterns. */
  couplings?: CouplingKind;
  /** Default `complete`. */
  graph?: (typeof GRAPHS)[number];
  /** Of a grid or a torus. Default 2. */
  dimensions?: number;
  /** Of all its sides but the last. By default they are all equal. */
  width?: number;
  /** Of a regular graph. Default 3. */
  degree?: number;
  /** Makes the variables Potts's, with this many states. */
  potts?: number;
  /** Divides `mu` and `variance` by N, or Hopfield's couplings themselves. */
  scaled?: boolean;
  /** The standard deviation of the Gaussian fields. Default 1. */
  fieldSd?: number;
  /** In each cell. Default 1,000, or all the `models`. */
  samples?: number;
  /** Default 0. */
  seed?: number;
  /** The method behind the true means. By default the cheaper exact one, or `gibbs` where neither will serve. */
  reference?: Reference;
  /** The reference's `steps`. For `gibbs` the default is 4,096. */
  referenceSteps?: number;
  /** With `out`, keeps every sample in Parquet. */
  rows?: boolean;
  /** And in each row its true means. */
  means?: boolean;
}

export interface SweepSpec extends AxesSpec, Settings, Pick<StoreOptions, "out"> {
  /** In place of every combination of the axes. */
  cells?: readonly CellSpec[];
  /** The approximations to score against the true means. Default none. */
  methods?: readonly ApproximationName[] | string;
  /** Of `gradient`. */
  stepSizes?: Axis;
  /** Default `logZ` and `energy`. `binder` stands for `m2` and `m4`, from which it comes. */
  observables?: readonly (ObservableName | "binder")[] | string;
  backend?: Backend;
  models?: undefined;
}

/** A spec that may have the user's own models in place of an ensemble. */
export interface AnySweepSpec extends Omit<SweepSpec, "models"> {
  /** In Node, also the path of a .npz or JSON Lines file. */
  models?: readonly AnyModelFile[] | string;
}

export type ResolvedCell = Partial<Record<AxisName, number[]>> & { label?: string };

/** A spec with every default filled in, and every axis a list. */
export interface AnyResolvedSpec extends Settings, Tuning, Omit<ResolvedCell, "label"> {
  beta: number[];
  cells?: ResolvedCell[];
  /** The path, if there is one. */
  models?: string;
  samples: number;
  seed: number;
  methods: ApproximationName[];
  observables: ObservableName[];
}

type OfEnsemble = "n" | "mu" | "variance" | "couplings" | "graph" | "scaled" | "fieldSd";

export type ResolvedSpec = AnyResolvedSpec & Required<Pick<AnyResolvedSpec, OfEnsemble>>;

export const PRESETS = {
  /** Figure 1 of Toyoizumi and Aihara (2006). */
  figure1: {
    n: 10,
    alpha: [-1, -0.6, -0.2, 0.2, 0.6, 0.9, 1],
    mu: [-1, -0.5, 0, 0.5, 1],
    variance: 0.5,
    floor: 1,
    methods: ["gradient", "callen"],
    observables: ["logZ"],
  },
} satisfies Record<string, SweepSpec>;

export type Preset = keyof typeof PRESETS;

export const isPreset = (name: unknown): name is Preset =>
  typeof name === "string" && Object.hasOwn(PRESETS, name);
