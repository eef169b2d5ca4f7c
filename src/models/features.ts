// The features F of a family p = exp_q(θ·F − ψ), and their moments.

import { productsOf } from "../math/products.ts";
import { symmetric, tabled, type Vector } from "../math/vectors.ts";
import { addCoupling, emptyModel, spinOfIndex, type SpinModel } from "./spin-model.ts";

/** Sums over the states of some weight times 1, F_a, F_a·F_b and F_a·F_b·F_c. Only those that were summed may be asked for. */
export interface Moments {
  total: number;
  first: number[];
  second: (a: number, b: number) => number;
  third: (a: number, b: number, c: number) => number;
}

/** With the sums of products that they are read from. */
export type PairMoments = Moments & { sums: Float64Array; scale: number };

/** Σ weight·(F_a − η_a)(F_b − η_b). */
export const spreadAbout = ({ total, first, second }: Moments, eta: Vector): number[][] =>
  symmetric(eta.length, (a, b) => second(a, b) - eta[a] * first[b] - eta[b] * (first[a] - eta[a] * total));

/** Every spin, and then the pairs (0, 1), (0, 2) and so on. */
export class PairFeatures {
  readonly spins: number[][];
  /** By the order of the products: where F_a·F_b is among them, for b ≤ a. */
  private readonly places: number[][][] = [];
  private readonly ownPlaces: number[][] = [];

  constructor(readonly n: number) {
    this.spins = [
      ...tabled(n, (i) => [i]),
      ...tabled(n, (i) => tabled(n - 1 - i, (k) => [i, i + 1 + k])).flat(),
    ];
  }

  get count(): number {
    return this.spins.length;
  }

  modelOf(theta: Vector, constant: number): SpinModel {
    const model = { ...emptyModel(this.n), constant };
    this.spins.forEach(([i, j], a) =>
      j === undefined ? (model.fields[i] = theta[a]) : addCoupling(model, i, j, theta[a]),
    );
    return model;
  }

  thetaOf({ n, fields, couplings }: SpinModel): number[] {
    return this.spins.map(([i, j]) => (j === undefined ? fields[i] : couplings[i * n + j]));
  }

  /** At a state whose bit 1 is the spin +1. */
  valuesAt(state: number): number[] {
    const x = tabled(this.n, (i) => spinOfIndex(state, i));
    return this.spins.map((each) => x[each[0]] * (each.length > 1 ? x[each[1]] : 1));
  }

  /** A value for each feature, shaped as in a model file. */
  shape(values: number[]): { fields: number[]; couplings: number[][] } {
    const { n, spins } = this;
    return {
      fields: values.slice(0, n),
      couplings: spins.slice(n).map(([i, j], k) => [i, j, values[n + k]]),
    };
  }

  /** From the sums of the products of up to `order` spins, times `scale`. */
  moments(sums: Float64Array, order: number, scale = 1): PairMoments {
    const { spins, places } = this;
    const products = productsOf(this.n, order);
    const placeOf = (...some: number[]) => products.placeOf(some.flatMap((a) => spins[a]));
    return {
      sums,
      scale,
      total: scale * sums[0],
      first: this.placesIn(order).map((place) => scale * sums[place]),
      second(a, b) {
        places[order] ??= spins.map((_, row) => tabled(row + 1, (column) => placeOf(row, column)));
        return scale * sums[b < a ? places[order][a][b] : places[order][b][a]];
      },
      third: (a, b, c) => scale * sums[placeOf(a, b, c)],
    };
  }

  /** The moments of up to four spins under a sum of multiples of the weights. */
  combine(terms: [number, PairMoments][]): Moments {
    const all = new Float64Array(terms[0][1].sums.length);
    for (const [factor, { sums, scale }] of terms)
      for (let k = 0; k < all.length; k++) all[k] += factor * scale * sums[k];
    return this.moments(all, 4);
  }

  /** θ·F + constant at states that are distinct and in rising order. */
  evaluate(theta: Vector, constant: number, states: Float64Array): Float64Array {
    const products = productsOf(this.n, 2);
    const coefficients = new Float64Array(products.size).fill(constant, 0, 1);
    this.placesIn(2).forEach((place, a) => (coefficients[place] = theta[a]));
    return products.evaluate(states, coefficients);
  }

  /** Where each feature is among the products of an order. */
  private placesIn(order: number): number[] {
    return (this.ownPlaces[order] ??= this.spins.map((each) => productsOf(this.n, order).placeOf(each)));
  }
}
