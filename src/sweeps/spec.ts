// What a sweep is to compute.

import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import {
  axis,
  must,
  names,
  nonNegative,
  oneOf,
  positive,
  real,
  record,
  validate,
  whole,
  type Axis,
} from "../formats/validate.ts";
import { checkTuning, tuningKeys } from "../formats/tuning.ts";
import type { Tuning } from "../methods/approximate/approximation.ts";
import { APPROXIMATION_NAMES, type ApproximationName } from "../methods/approximate/approximations.ts";
import { OBSERVABLE_NAMES, type ObservableName } from "../methods/score.ts";
import { override } from "../models/law.ts";
import { MAX_SPINS } from "../models/spin-model.ts";

export type Reference = "enumerate" | ApproximationName;

export interface SweepSpec extends Omit<Tuning, "stepSizes"> {
  /** The number of spins. Required. */
  n?: Axis;
  /** Default 1. */
  alpha?: Axis;
  /** In place of `alpha`. */
  q?: Axis;
  /** Default 1. */
  beta?: Axis;
  /** The mean of the Gaussian couplings. Default 0. */
  mu?: Axis;
  /** Their variance. Default 1. */
  variance?: Axis;
  /** Default 0. */
  offset?: number;
  /** In place of `offset`, and resolved for each sample. */
  floor?: number;
  /** Divides `mu` and `variance` by N. */
  scaled?: boolean;
  /** The standard deviation of the Gaussian fields. Default 1. */
  fieldSd?: number;
  /** In each cell. Default 1,000. */
  samples?: number;
  /** Default 0. */
  seed?: number;
  /** The approximations to score against the true means. Default none. */
  methods?: readonly ApproximationName[] | string;
  /** Of `gradient`. */
  stepSizes?: Axis;
  /** The method behind the true means. By default `enumerate` up to 48 spins, and beyond that `gibbs`. */
  reference?: Reference;
  /** The reference's `steps`. For `gibbs` the default is 4,096. */
  referenceSteps?: number;
  /** Default `logZ` and `energy`. */
  observables?: readonly ObservableName[] | string;
}

/** A spec with every default filled in, and every axis a list. */
export interface ResolvedSpec extends Tuning {
  n: number[];
  alpha?: number[];
  q?: number[];
  beta: number[];
  mu: number[];
  variance: number[];
  offset?: number;
  floor?: number;
  scaled: boolean;
  fieldSd: number;
  samples: number;
  seed: number;
  methods: ApproximationName[];
  observables: ObservableName[];
  reference?: Reference;
  referenceSteps?: number;
}

const DEFAULTS: SweepSpec = {
  alpha: 1,
  beta: 1,
  mu: 0,
  variance: 1,
  offset: 0,
  scaled: false,
  fieldSd: 1,
  samples: 1000,
  seed: 0,
  methods: [],
  observables: ["logZ", "energy"],
};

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

const keys = {
  n: axis(whole(1, MAX_SPINS)),
  alpha: axis(real),
  q: axis(real),
  beta: axis(real),
  mu: axis(real),
  variance: axis(nonNegative),
  offset: real,
  floor: positive,
  scaled: z.boolean(must("true or false")),
  fieldSd: nonNegative,
  samples: whole(1),
  seed: whole(0),
  methods: names(APPROXIMATION_NAMES),
  observables: names(OBSERVABLE_NAMES),
  ...tuningKeys,
  reference: oneOf(["enumerate", ...APPROXIMATION_NAMES]),
  referenceSteps: tuningKeys.steps,
};

const schema = record(keys);

/** Checks a spec or preset, and lays `overrides` over it. */
export function resolveSpec(base: SweepSpec | Preset, overrides: SweepSpec): ResolvedSpec {
  if (typeof base === "string" && !isPreset(base)) {
    throw new InputError(
      `there is no preset ${JSON.stringify(base)}; the presets are ${Object.keys(PRESETS).join(", ")}`,
    );
  }
  const layers = [DEFAULTS, isPreset(base) ? PRESETS[base] : base].map((layer) =>
    validate(schema, layer, "the spec"),
  );
  const merged = [...layers, validate(schema, overrides, "the options")].reduce(override);
  if (!merged.n) throw new InputError("a sweep needs n, the number of spins, or a preset such as figure1");
  const entries = Object.keys(keys).map((key) => [key, merged[key as keyof typeof keys]]);
  const spec = Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as ResolvedSpec;
  checkTuning(spec, spec.methods);
  return { ...spec, methods: [...new Set(spec.methods)], observables: [...new Set(spec.observables)] };
}
