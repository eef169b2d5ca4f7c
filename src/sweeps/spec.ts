// What a sweep is to compute, and the grid of cells that this spans.

import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import {
  axis,
  must,
  names,
  nonNegative,
  positive,
  real,
  record,
  validate,
  whole,
  type Axis,
} from "../formats/validate.ts";
import { APPROXIMATION_NAMES, type ApproximationName } from "../methods/approximations.ts";
import { MAX_ENUMERATED_SPINS } from "../methods/enumerate/spins.ts";
import { OBSERVABLE_NAMES, type Cell, type ObservableName } from "../methods/score.ts";
import { lawOf, override } from "../models/law.ts";

export interface SweepSpec {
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
  /** The approximations to score against the exact means. Default none. */
  methods?: readonly ApproximationName[] | string;
  /** Default `logZ` and `energy`. */
  observables?: readonly ObservableName[] | string;
}

/** A spec with every default filled in, and every axis a list. */
export interface ResolvedSpec {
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

const MAX_CELLS = 100_000;

const keys = {
  n: axis(whole(1, MAX_ENUMERATED_SPINS)),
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
  return { ...spec, methods: [...new Set(spec.methods)], observables: [...new Set(spec.observables)] };
}

/** A cell's place in the grid. `q` is there when the spec used it. */
export interface Axes {
  n: number;
  alpha: number;
  q?: number;
  beta: number;
  mu: number;
  variance: number;
}

/** The cells, with the last of n, α, β, μ and variance running fastest. */
export function cellsOf(spec: ResolvedSpec): { axes: Axes; cell: Cell }[] {
  const { floor, offset, fieldSd, seed, methods, observables } = spec;
  const indices = spec.q?.map((q) => ({ q })) ?? spec.alpha!.map((alpha) => ({ alpha }));
  const size = [spec.n, indices, spec.beta, spec.mu, spec.variance].reduce(
    (product, list) => product * list.length,
    1,
  );
  if (size > MAX_CELLS)
    throw new InputError(`the sweep has ${size} cells, but the limit is ${MAX_CELLS}: shorten an axis`);

  const laws = indices.flatMap((index) =>
    spec.beta.map((beta) => ({ index, law: lawOf({ ...index, beta, floor, offset }) })),
  );
  const couplings = spec.mu.flatMap((mu) => spec.variance.map((variance) => ({ mu, variance })));
  return spec.n.flatMap((n) =>
    laws.flatMap(({ index, law }) =>
      couplings.map(({ mu, variance }) => {
        const divisor = spec.scaled ? n : 1;
        const ensemble = { n, mu: mu / divisor, sd: Math.sqrt(variance / divisor), fieldSd, seed };
        return {
          axes: { n, alpha: law.alpha, ...index, beta: law.beta, mu, variance },
          cell: { ensemble, law, methods, observables },
        };
      }),
    ),
  );
}
