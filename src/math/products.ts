// The Walsh–Hadamard transform, kept only for products of a few spins.
//
// Products are listed in the order of their bit masks. Those of n + 1 spins are then those of n, followed by the new spin
// times each that has room for it. Joining halves that way takes a few additions a state, whatever n is.

import { countOnes } from "./bits.ts";

export class Products {
  /** counts[k][n] products have at most k of the first n spins. */
  private readonly counts: number[][] = [];
  /** The places of the products that have room for another spin. */
  private readonly roomy: Int32Array;
  private readonly spare: Float64Array[] = [];
  private readonly knownMasks: Int32Array[] = [];
  readonly size: number;

  /** Of at most `order` among `n` spins. */
  constructor(
    readonly n: number,
    readonly order: number,
  ) {
    for (let k = 0; k <= order; k++) {
      const counts = (this.counts[k] = [1]);
      for (let i = 0; i < n; i++) counts.push(counts[i] + (k > 0 ? this.counts[k - 1][i] : 0));
    }
    const roomy = [{ place: 0, degree: 0 }];
    for (let i = 0; i < n; i++)
      for (const [k, { degree }] of roomy.slice().entries())
        if (degree + 1 < order) roomy.push({ place: this.sizeAt(i) + k, degree: degree + 1 });
    this.roomy = Int32Array.from(roomy, ({ place }) => place);
    this.size = this.sizeAt(n);
  }

  /** The number among the first spins. */
  sizeAt(spins: number): number {
    return this.counts[this.order][spins];
  }

  /** The bit masks of those. */
  masks(spins: number): Int32Array {
    return (this.knownMasks[spins] ??= new Int32Array(2 ** spins)
      .map((_, mask) => mask)
      .filter((mask) => countOnes(mask) <= this.order));
  }

  /** A spin that is named twice cancels. */
  placeOf(spins: readonly number[]): number {
    const falling = spins.toSorted((a, b) => b - a);
    let place = 0;
    for (let k = 0, room = this.order; k < falling.length; k++) {
      if (falling[k] === falling[k + 1]) k++;
      else place += this.counts[room--][falling[k]];
    }
    return place;
  }

  /** `sums` and `others` are over the spins before `spin`, with that at `sign` and at the opposite. Makes `sums` those over both. */
  private join(sums: Float64Array, spin: number, sign: number, others?: Float64Array): void {
    const { roomy } = this;
    const [size, added] = [this.sizeAt(spin), this.counts[this.order - 1][spin]];
    if (!others) for (let k = 0; k < added; k++) sums[size + k] = sign * sums[roomy[k]];
    if (!others) return;
    for (let k = 0; k < added; k++) sums[size + k] = sign * (sums[roomy[k]] - others[roomy[k]]);
    for (let k = 0; k < size; k++) sums[k] += others[k];
  }

  /** Returns a function that takes the sums over the first `free` spins for each state of the rest in turn, and at last gives the whole. */
  collector(free: number): (part: Float64Array) => Float64Array {
    const sums = new Float64Array(this.size);
    const waiting: Float64Array[] = [];
    let count = 0;
    return (part) => {
      sums.set(part);
      let spin = free;
      for (let carry = count++; carry % 2 === 1; carry = (carry - 1) / 2, spin++)
        this.join(sums, spin, 1, waiting[spin]);
      if (spin < this.n)
        (waiting[spin] ??= new Float64Array(this.sizeAt(spin))).set(sums.subarray(0, this.sizeAt(spin)));
      return sums;
    };
  }

  /** Σ weight × product over some states, which are distinct and in rising order. */
  sum(states: Float64Array, weights: ArrayLike<number>): Float64Array {
    const add = (sums: Float64Array, spin: number, least: number, first: number, end: number): void => {
      if (spin < 0) return void (sums[0] = weights[first]);
      const [middle, up] = split(states, least, spin, first, end);
      if (middle === end) add(sums, spin - 1, least, first, end);
      else add(sums, spin - 1, up, middle, end);
      if (middle === first || middle === end) return this.join(sums, spin, middle === end ? -1 : 1);
      add(this.spareAt(spin), spin - 1, least, first, middle);
      this.join(sums, spin, 1, this.spareAt(spin));
    };
    const whole = new Float64Array(this.size);
    if (states.length > 0) add(whole, this.n - 1, 0, 0, states.length);
    return whole;
  }

  /** Σ coefficient × product at each of such states: the transpose of `sum`. */
  evaluate(states: Float64Array, coefficients: Float64Array): Float64Array {
    const { roomy } = this;
    const values = new Float64Array(states.length);
    const visit = (terms: Float64Array, spin: number, least: number, first: number, end: number): void => {
      if (spin < 0) return void (values[first] = terms[0]);
      const [middle, up] = split(states, least, spin, first, end);
      const [size, added] = [this.sizeAt(spin), this.counts[this.order - 1][spin]];
      if (middle > first) {
        const down = middle < end ? this.spareAt(spin) : terms;
        if (down !== terms) for (let k = 0; k < size; k++) down[k] = terms[k];
        for (let k = 0; k < added; k++) down[roomy[k]] -= terms[size + k];
        visit(down, spin - 1, least, first, middle);
      }
      if (middle === end) return;
      for (let k = 0; k < added; k++) terms[roomy[k]] += terms[size + k];
      visit(terms, spin - 1, up, middle, end);
    };
    if (states.length > 0) visit(coefficients.slice(), this.n - 1, 0, 0, states.length);
    return values;
  }

  private spareAt(spin: number): Float64Array {
    return (this.spare[spin] ??= new Float64Array(this.sizeAt(spin)));
  }
}

const PLACE_VALUES = new Float64Array(53).map((_, bit) => 2 ** bit);

/** Among states that agree with `least` beyond this spin: the first in which it is up, and the least such state. */
function split(
  states: Float64Array,
  least: number,
  spin: number,
  first: number,
  end: number,
): [number, number] {
  const up = least + PLACE_VALUES[spin];
  while (first < end) {
    const middle = (first + end) >>> 1;
    if (states[middle] < up) first = middle + 1;
    else end = middle;
  }
  return [first, up];
}

const known = new Map<string, Products>();

export function productsOf(n: number, order: number): Products {
  const key = `${n} ${order}`;
  if (!known.has(key)) known.set(key, new Products(n, order));
  return known.get(key)!;
}
