// What the approximations share (Toyoizumi and Aihara, 2006; docs/methods.md has the formulas).
// Twin of shaders/methods/mean_field.wgsl.

import { logCosh, tanh } from "../math/hyperbolic.ts";
import { fillStart, type Stream } from "../math/random.ts";
import { mapTerms, type SpinModel } from "../models/spin-model.ts";
import type { Landscape } from "./landscape.ts";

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

export function problemOf({ model, law, peak, best }: Landscape, seed: number, sample: number): Problem {
  const { r, beta } = law;
  const base = 1 + r * (peak.offset + beta * model.constant);
  return { model: mapTerms(model, (term) => beta * term), r, base, best, seed, sample };
}

/** A method is a number of independent runs, of which the one with the lowest score is kept. */
export interface Approximation {
  runs: number;
  /** The purpose of its random stream: unique, from 16 up, and never changed. */
  purpose: number;
  /** Passes over the couplings in all the runs together, roughly. */
  passes: number;
  /** Leaves its answer in `state.eta` and `state.m`. Returns its score: Infinity outside the support. */
  run(state: MeanField, run: number): number;
}

export interface Estimate {
  means: Float64Array;
  /** When every run has diverged, that is, ended outside the support, `means` is the best state known. */
  status: (typeof STATUSES)[number];
}

/** In the order of their codes on the GPU. */
export const STATUSES = ["converged", "unconverged", "diverged"] as const;

/** An answer has converged when one more update would move no mean by more than this. */
export const CONVERGED = 1e-4;

/** The field u of a spin whose other value is cut off. */
export const PINNED = 1e150;

/** Every formula has a limit at r = 0 and at t = 0, and is written to reach it from this close. */
const nudge = (value: number) => value || 1e-100;

/** A product distribution p₀ ∝ exp(Σ u_i x_i) on its way to a problem's answer. */
export class MeanField {
  readonly n: number;
  readonly r: number;
  readonly t: number;
  readonly u: Float64Array;
  /** The means, tanh u. */
  readonly eta: Float64Array;
  /** The means at which the bracket is taken: tanh(t·u) for a projection. */
  readonly m: Float64Array;
  /** The local fields h + Jm, as of the last `bracket()`. */
  readonly f: Float64Array;
  /** E(m), as of the last `bracket()`. */
  private energy = 0;
  private readonly stream: Stream;

  constructor(
    readonly problem: Problem,
    purpose: number,
  ) {
    const {
      model: { n },
      r,
      seed,
      sample,
    } = problem;
    this.n = n;
    this.r = nudge(r);
    this.t = nudge(1 - r);
    this.u = new Float64Array(n);
    this.eta = new Float64Array(n);
    this.m = new Float64Array(n);
    this.f = new Float64Array(n);
    this.stream = { seed, n, sample, purpose };
  }

  randomise(values: Float64Array, run: number, width: number): void {
    fillStart(values, this.stream, run, width);
  }

  /** Brings `f` up to date and returns B(m). */
  bracket(): number {
    const { n, m, f } = this;
    const { fields, couplings } = this.problem.model;
    let twice = 0;
    // Two rows at once share the loads of m and hide the latency of the additions.
    for (let i = 0; i < n; i += 2) {
      const k = Math.min(i + 1, n - 1);
      let first = fields[i];
      let second = fields[k];
      for (let j = 0, a = i * n, b = k * n; j < n; j++) {
        first += couplings[a + j] * m[j];
        second += couplings[b + j] * m[j];
      }
      f[i] = first;
      f[k] = second;
    }
    for (let i = 0; i < n; i++) twice += m[i] * (f[i] + fields[i]);
    this.energy = twice / 2;
    return this.problem.base + this.r * this.energy;
  }

  /** Moves a start that lies outside the support to the best state. */
  enterSupport(): void {
    if (!(this.bracket() > 0)) this.m.set(this.problem.best);
  }

  /** The u that gives spin i the odds (B₊/B₋)^(1/r), where B± are the brackets with it held at ±1. */
  bestField(i: number, bracket: number): number {
    const push = this.r * this.f[i];
    const rest = bracket - push * this.m[i];
    if (Math.abs(push) >= rest) return Math.sign(this.f[i]) * PINNED;
    return Math.log1p((2 * push) / (rest - push)) / (2 * this.r);
  }

  /** tanh(t·u), except that a cut-off value has no weight even where t ≤ 0. */
  escortMean(u: number): number {
    return Math.abs(u) === PINNED ? Math.sign(u) : tanh(this.t * u);
  }

  /** Sets `eta` and `m` from `u`, and returns the paper's G up to a constant. */
  divergence(): number {
    const { n, r, t, u, eta, m } = this;
    let sum = 0;
    for (let i = 0; i < n; i++) {
      eta[i] = tanh(u[i]);
      m[i] = this.escortMean(u[i]);
      sum += this.entropyTerm(Math.abs(u[i]));
    }
    const bracket = this.bracket();
    if (!(bracket > 0)) return Infinity;
    const { base } = this.problem;
    const logBracket = base > 0 ? Math.log1p((r * this.energy) / base) : Math.log(bracket);
    return -(logBracket / r + sum) / t;
  }

  /** (log cosh tu − t·log cosh u)/r for u ≥ 0, without cancellation near r = 0 or at large u. */
  private entropyTerm(u: number): number {
    const { r, t } = this;
    if (u === PINNED || Math.min(t, 1) * u > 20) return -Math.LN2;
    if (Math.abs(r) >= 0.25) return (logCosh(t * u) - t * logCosh(u)) / r;
    const odds = Math.exp(-2 * u);
    const surprise = Math.log1p(odds);
    const excess = (Math.expm1(r * surprise) + odds * Math.expm1(r * (2 * u + surprise))) / (1 + odds);
    return Math.log1p(excess) / r - Math.LN2;
  }

  /** How far one more update would move the means. */
  residual(): number {
    const bracket = this.bracket();
    let largest = 0;
    for (let i = 0; i < this.n; i++) {
      largest = Math.max(largest, Math.abs(tanh(this.bestField(i, bracket)) - this.eta[i]));
    }
    return largest;
  }
}

/** Twin of shaders/methods/approximate.wgsl. */
export function approximate(method: Approximation, problem: Problem): Estimate {
  const state = new MeanField(problem, method.purpose);
  const estimate: Estimate = { means: new Float64Array(problem.best), status: "diverged" };
  let lowest = Infinity;
  for (let run = 0; run < method.runs; run++) {
    const score = method.run(state, run);
    if (!(score < lowest)) continue;
    lowest = score;
    estimate.means.set(state.eta);
    estimate.status = state.residual() <= CONVERGED ? "converged" : "unconverged";
  }
  return estimate;
}
