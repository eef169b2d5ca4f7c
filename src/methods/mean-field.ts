// A product distribution p₀ ∝ exp(Σ u_i x_i) on its way to a problem's answer, and the formulas that the
// approximations share (docs/methods.md). Twin of shaders/methods/mean_field.wgsl.
//
// A thread works on one problem at a time, held in this module's constants: the compiler builds their
// addresses into the loops, which then run twice as fast as on arrays reached through an object.

import { atanh, fillHyperbolicTables, logCosh, tanh } from "../math/hyperbolic.ts";
import { fillStart } from "../math/random.ts";
import { MAX_SPINS, type SpinModel } from "../models/spin-model.ts";

/** A model as the approximations see it: B(m) = base + r·E(m), with β folded into E. */
export interface Problem {
  model: SpinModel;
  r: number;
  base: number;
  /** The likeliest state known, where a run that finds itself outside the support starts over. */
  best: Int8Array;
  seed: number;
  sample: number;
}

/** The field u of a spin whose other value is cut off. */
const PINNED = 1e150;

/** Every formula has a limit at r = 0 and at t = 0, and is written to reach it from this close. */
const NUDGE = 1e-100;

const vector = () => new Float64Array(MAX_SPINS);

export const arrays = {
  u: vector(),
  /** The means, tanh u. */
  eta: vector(),
  /** The means at which the bracket is taken: tanh(t·u) for a projection. */
  m: vector(),
  /** The local fields h + Jm, as of the last `bracket()`. */
  f: vector(),
  best: vector(),
  fields: vector(),
  /** The couplings: all of them up to 256 spins, and beyond that some rows at a time. */
  panel: new Float64Array(2 ** 16),
};

/** The loaded problem, with t = 1 − r. `energy` is E(m) as of the last `bracket()`. */
export const loaded = {
  n: 0,
  r: NaN,
  t: NaN,
  base: NaN,
  energy: NaN,
  couplings: new Float64Array(0) as Float64Array,
  stream: { seed: 0, n: 0, sample: 0, purpose: 0 },
};

export function load(problem: Problem, purpose: number): void {
  const { fields, best, panel } = arrays;
  const {
    model: { n, couplings },
    r,
    base,
    seed,
    sample,
  } = problem;
  Object.assign(loaded, {
    n,
    r: r || NUDGE,
    t: 1 - r || NUDGE,
    base,
    couplings,
    stream: { seed, n, sample, purpose },
  });
  fillHyperbolicTables();
  fields.set(problem.model.fields);
  best.set(problem.best);
  if (couplings.length <= panel.length) panel.set(couplings);
}

/** Uniform in ±width. */
export function randomise(values: Float64Array, run: number, width: number): void {
  fillStart(values, loaded.stream, run, width);
}

/** Brings `f` up to date and returns B(m). */
export function bracket(): number {
  const { n, couplings } = loaded;
  if (n * n <= arrays.panel.length) {
    loaded.energy = multiplyPanel(0, n);
  } else {
    const rows = 5 * Math.floor(arrays.panel.length / (5 * n));
    loaded.energy = 0;
    for (let first = 0; first < n; first += rows) {
      arrays.panel.set(couplings.subarray(first * n, (first + rows) * n));
      loaded.energy += multiplyPanel(first, Math.min(first + rows, n));
    }
  }
  return loaded.base + loaded.r * loaded.energy;
}

/**
 * Finds the fields of the rows in the panel, and returns their share of E(m). Five rows at once share the
 * loads of m. The masks change no index, but spare the bounds checks.
 */
function multiplyPanel(first: number, end: number): number {
  const n = loaded.n & 0x1fff;
  const { m, f, fields, panel } = arrays;
  let i = first;
  for (; i + 5 <= end; i += 5) {
    let f0 = fields[i],
      f1 = fields[i + 1],
      f2 = fields[i + 2],
      f3 = fields[i + 3],
      f4 = fields[i + 4];
    for (let j = 0, row = ((i - first) * n) & 0xffff; j < n; j++) {
      const at = row + j;
      const mean = m[j];
      f0 += panel[at & 0xffff] * mean;
      f1 += panel[(at + n) & 0xffff] * mean;
      f2 += panel[(at + 2 * n) & 0xffff] * mean;
      f3 += panel[(at + 3 * n) & 0xffff] * mean;
      f4 += panel[(at + 4 * n) & 0xffff] * mean;
    }
    f[i] = f0;
    f[i + 1] = f1;
    f[i + 2] = f2;
    f[i + 3] = f3;
    f[i + 4] = f4;
  }
  for (; i < end; i++) {
    let field = fields[i];
    for (let j = 0, at = (i - first) * n; j < n; j++) field += panel[(at + j) & 0xffff] * m[j];
    f[i] = field;
  }
  let twice = 0;
  for (i = first; i < end; i++) twice += m[i] * (f[i] + fields[i]);
  return twice / 2;
}

/** Moves a start that lies outside the support to the best state. */
export function enterSupport(): void {
  if (!(bracket() > 0)) arrays.m.set(arrays.best.subarray(0, loaded.n));
}

/** The u that gives spin i the odds (B₊/B₋)^(1/r), where B± are the brackets with it held at ±1. */
export const bestField = (i: number, whole: number): number => {
  const { m, f } = arrays;
  const push = loaded.r * f[i];
  const rest = whole - push * m[i];
  return Math.abs(push) < rest ? atanh(push / rest) / loaded.r : Math.sign(f[i]) * PINNED;
};

/** tanh(t·u), except that a cut-off value has no weight even where t ≤ 0. */
export const escortMean = (field: number): number =>
  tanh(Math.abs(field) === PINNED ? field : loaded.t * field);

/** (log cosh tu − t·log cosh u)/r for u ≥ 0, without cancellation near r = 0 or at large u. */
function entropyTerm(size: number): number {
  const { r, t } = loaded;
  if (size === PINNED || Math.min(t, 1) * size > 20) return -Math.LN2;
  if (Math.abs(r) >= 0.25) return (logCosh(t * size) - t * logCosh(size)) / r;
  const odds = Math.exp(-2 * size);
  const likely = Math.log1p(odds);
  const excess = (Math.expm1(r * likely) + odds * Math.expm1(r * (2 * size + likely))) / (1 + odds);
  return Math.log1p(excess) / r - Math.LN2;
}

/** Sets `eta` and `m` from `u`, and returns the paper's G up to a constant. */
export function divergence(): number {
  const { n, r, t, base } = loaded;
  const { u, eta, m } = arrays;
  let sum = 0;
  for (let i = 0; i < n; i++) {
    eta[i] = tanh(u[i]);
    m[i] = escortMean(u[i]);
    sum += entropyTerm(Math.abs(u[i]));
  }
  const whole = bracket();
  if (!(whole > 0)) return Infinity;
  const logBracket = base > 0 ? Math.log1p((r * loaded.energy) / base) : Math.log(whole);
  return -(logBracket / r + sum) / t;
}

/** How far one more update would move the means. */
export function residual(): number {
  const whole = bracket();
  let largest = 0;
  for (let i = 0; i < loaded.n; i++)
    largest = Math.max(largest, Math.abs(tanh(bestField(i, whole)) - arrays.eta[i]));
  return largest;
}
