import { peakOf, type Law, type Peak } from "../models/law.ts";
import { energyOf, magnitudeOf, mapTerms, type SpinModel } from "../models/spin-model.ts";
import type { Weight } from "../models/weight.ts";
import { searchExtreme } from "./search.ts";

/**
 * A model under a law, with the extremes of its energy as far as they are known.
 *
 * Terms are rounded to whole multiples of `unit`, the smallest power of two that keeps every partial sum
 * below 2^52. That moves them no more than float64 addition would, and afterwards energies are integers:
 * exact in any order of summation, on either device. Such energies are called heights here. They carry
 * the sign of β, so the highest state is always the likeliest.
 */
export class Landscape {
  readonly heights: SpinModel;
  /** The change in E, with the sign of β, for one step in height. */
  readonly unit: number;
  /** Σ|h| + Σ|J|. */
  readonly magnitude: number;
  /** The highest state that the search found. */
  readonly best: Int8Array;
  /** The extreme heights known so far: a search's at first, and proven once an enumeration has settled. */
  top: number;
  bottom: number;

  /** E − unit·height at the top and the bottom, which undoes the rounding for those two states. */
  private readonly topShift: number;
  private readonly bottomShift: number;

  constructor(
    readonly model: SpinModel,
    readonly law: Law,
  ) {
    this.magnitude = magnitudeOf(model);
    const exponent = Math.max(Math.ceil(Math.log2(this.magnitude * 1.001)) - 52, -1000);
    const unit = (this.unit = (law.beta < 0 ? -1 : 1) * 2 ** exponent);
    this.heights = mapTerms(model, (term) => Math.sign(term) * Math.round(Math.abs(term) / unit));
    this.best = searchExtreme(this.heights, 1);
    const worst = searchExtreme(this.heights, -1);
    this.top = energyOf(this.heights, this.best);
    this.bottom = energyOf(this.heights, worst);
    this.topShift = energyOf(model, this.best) - unit * this.top;
    this.bottomShift = energyOf(model, worst) - unit * this.bottom;
  }

  /** E at a height. */
  energyAt(height: number): number {
    return this.unit * height + (height === this.bottom ? this.bottomShift : this.topShift);
  }

  get peak(): Peak {
    const { beta } = this.law;
    return peakOf(this.law, beta * this.energyAt(this.top), beta * this.unit * (this.top - this.bottom));
  }

  /** The relative weight, and the height that its argument is measured from. The peak must be valid. */
  weight(): { weight: Weight; origin: number } {
    const { r, beta, floor } = this.law;
    const { bracket } = this.peak;
    const step = beta * this.unit;
    const slope = step / bracket;
    if (r <= 1) return { weight: { r, slope, intercept: 1 }, origin: this.top };
    // Below α = −1 the weight leaves zero with infinite slope, so precision belongs at the small brackets.
    const depth = Math.min(this.top - this.bottom, Math.round(bracket / (r * step)) || 0);
    const intercept = (floor ?? bracket - r * step * depth) / bracket;
    return { weight: { r, slope, intercept }, origin: floor === undefined ? this.top - depth : this.bottom };
  }

  /** The factor by which a relative error in the energies grows in the weights that matter. */
  get sensitivity(): number {
    const { r, beta } = this.law;
    const { bracket } = this.peak;
    const bracketAt = (height: number) => bracket + r * beta * this.unit * (height - this.top);
    let typical = bracket;
    if (r > 1) typical = Math.max(bracketAt(this.bottom), 0);
    // Entropy can pull the bulk of the weight below the peak, but not below the mean energy.
    else if (r > 0) typical = Math.max(bracketAt(0), bracket / (1 + r * this.model.n * Math.LN2));
    return (Math.abs(beta) * this.magnitude) / typical;
  }

  /** Roughly the largest error that rounding the terms can have put into a log weight. */
  get roundingError(): number {
    const { n, fields, couplings } = this.model;
    let lost = 0;
    for (let i = 0; i < n; i++) lost += Math.abs(fields[i] - this.unit * this.heights.fields[i]);
    for (let k = 0; k < n * n; k++)
      lost += Math.abs(couplings[k] - this.unit * this.heights.couplings[k]) / 2;
    return (Math.abs(this.law.beta) * lost) / Math.max(this.peak.bracket, 1);
  }
}
