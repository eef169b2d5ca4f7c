import { bracketRounding, peakOf, type Law, type Peak } from "../../models/law.ts";
import type { SpinModel } from "../../models/spin-model.ts";
import { escortOf, isSteep, type Weight } from "../../models/weight.ts";
import { SpinTerrain, signOf, type Terrain } from "./terrain.ts";

/** Up to this sensitivity, float32 energies keep the means well within 1e-5. */
const FLOAT32_SENSITIVITY = 64;

/** A terrain under a law. Several laws may share one terrain, and with it whatever is known of its extremes. */
export class Landscape<Kind extends Terrain = Terrain> {
  constructor(
    readonly terrain: Kind,
    readonly law: Law,
  ) {}

  get peak(): Peak {
    const { terrain, law } = this;
    const { top, bottom, unit } = terrain;
    return peakOf(law, law.beta * terrain.energyAt(top), law.beta * unit * (top - bottom));
  }

  /** Whether the extremes known so far define a distribution. */
  get isValid(): boolean {
    return this.terrain.top > -Infinity && this.peak.bracket > 0;
  }

  /** The relative weight or its escort, and the height that its argument is measured from. */
  weight(escort: boolean): { weight: Weight; origin: number; delicate: boolean } {
    const { r, beta, floor } = this.law;
    const { top, bottom, unit } = this.terrain;
    const { bracket } = this.peak;
    const step = beta * unit;
    const plain = { r, slope: step / bracket, intercept: 1 };
    const weight = escort ? escortOf(plain) : plain;
    const delicate = !(this.sensitivity(weight, bracket) <= FLOAT32_SENSITIVITY);
    if (!isSteep(weight)) return { weight, origin: top, delicate };
    // Precision belongs at the small brackets.
    const depth = Math.min(top - bottom, Math.round(bracket / (r * step)) || 0);
    weight.intercept = (floor ?? bracket - r * step * depth - this.doubt(bracket)) / bracket;
    return { weight, origin: floor === undefined ? top - depth : bottom, delicate };
  }

  /**
   * Where states lie right on the cut-off: how far rounding can lift their brackets above zero. A steep weight would make
   * much of that, so it is taken off every bracket.
   */
  private doubt(bracket: number): number {
    const { terrain } = this;
    const { r, beta, offset } = this.law;
    const step = Math.abs(r * beta) * (terrain.step ?? NaN);
    const levels = Math.round(bracket / step);
    if (!(levels > 0)) return 0;
    const energies = Math.abs(terrain.energyAt(terrain.top)) + terrain.magnitude;
    const doubt =
      bracketRounding(r, Math.abs(offset) + Math.abs(beta) * energies) +
      4 * Math.abs(r * beta) * terrain.rounding;
    return Math.abs(bracket - levels * step) < doubt && doubt < step / 2 ? doubt : 0;
  }

  /** The factor by which a relative error in the energies grows in the weights that matter. */
  private sensitivity(weight: Weight, bracket: number): number {
    const { top, bottom, meanHeight, magnitude, unit, states } = this.terrain;
    const { r, slope } = weight;
    const ratioAt = (height: number) => 1 + r * slope * (height - top);
    let typical = 1;
    if (isSteep(weight)) typical = Math.max(ratioAt(bottom), 0);
    // Entropy can pull the bulk of the weight below the peak, but not below the mean energy.
    else if (r > 0) typical = Math.max(ratioAt(meanHeight), 1 / (1 + r * Math.log(states)));
    return (Math.max(Math.abs(this.law.beta) / bracket, Math.abs(slope / unit)) * magnitude) / typical;
  }
}

export const spinLandscape = (model: SpinModel, law: Law): Landscape<SpinTerrain> =>
  new Landscape(new SpinTerrain(model, signOf(law.beta)), law);
