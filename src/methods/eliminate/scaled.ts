// Tables of real or complex numbers with the range of logarithms, at the speed of plain products.
//
// An entry is (re + i·im)·e^(UNIT·exponent), with a modulus within e^±UNIT or zero. The entries of a table share one
// exponent for as long as they can. On a cold model they cannot, and then each has its own.

import { workspace } from "./workspace.ts";

export const UNIT = 128;
const [SMALL, LARGE] = [Math.exp(-UNIT), Math.exp(UNIT)];

/** e^(−UNIT·gap). Past these gaps, the smaller of two products is lost in the rounding of the larger. */
const FADES = new Float64Array([0, 1, 2, 3, 4, Infinity]).map((gap) => Math.exp(-UNIT * gap));
const fade = (gap: number) => FADES[gap < 5 ? gap | 0 : 5];

type Values = Float64Array;

const highHalf = (x: number) => x * (2 ** 27 + 1) - (x * (2 ** 27 + 1) - x);

/** What rounding takes from a·b, by Dekker's splitting. */
function productError(a: number, b: number): number {
  const [u, v] = [highHalf(a), highHalf(b)];
  return u * v - a * b + u * (b - v) + (a - u) * v + (a - u) * (b - v) || 0;
}

/** A span runs from `start` up to `end`, and its exponent is NaN if each entry has its own. */
export class Scaled {
  readonly re: Values;
  readonly im: Values | undefined;
  /** Zero has the exponent −Infinity. */
  readonly exponents: Values;

  constructor(length: number, complex: boolean) {
    this.re = workspace(0, length);
    this.exponents = workspace(1, length);
    this.im = complex ? workspace(2, length) : undefined;
  }

  /** Sets a span to e^(βE). Returns its exponent. */
  exponentiate(start: number, end: number, energies: Values, real: number, imaginary: number): number {
    const { re, im, exponents } = this;
    let shared = 0;
    for (let at = start; at < end; at++) {
      const allowed = energies[at] > -Infinity;
      const energy = allowed ? energies[at] : 0;
      const exponent = Math.trunc((real * energy) / UNIT);
      if (exponent !== 0) shared = NaN;
      exponents[at] = allowed ? exponent : -Infinity;
      // At a huge β the product's rounding would split the states that tie.
      const remainder = real * energy - UNIT * exponent + (exponent === 0 ? 0 : productError(real, energy));
      // Beyond 2^53 exponents no longer add exactly, and the remainder must at least stay in range.
      re[at] = allowed ? Math.exp(Math.max(Math.min(remainder, UNIT), -UNIT)) : 0;
      if (!im) continue;
      im[at] = re[at] * Math.sin(imaginary * energy);
      re[at] *= Math.cos(imaginary * energy);
    }
    return shared;
  }

  /** `separate` prepares the entries for exponents of their own. */
  clear(start: number, end: number, separate: boolean): void {
    const { re, im, exponents } = this;
    for (let at = start; at < end; at++) re[at] = 0;
    if (im) for (let at = start; at < end; at++) im[at] = 0;
    if (separate) exponents.fill(-Infinity, start, end);
  }

  /** Writes out a shared exponent for each entry. */
  spread(start: number, end: number, exponent: number): void {
    if (Number.isNaN(exponent)) return;
    for (let at = start; at < end; at++) this.exponents[at] = this.sizeAt(at) > 0 ? exponent : -Infinity;
  }

  /** Brings a span's moduli back into range and moves it to `target`. Returns its exponent there. */
  normalise(start: number, end: number, exponent: number, target: number): number {
    const { re, im } = this;
    if (Number.isNaN(exponent)) return this.normaliseEach(start, end, target);
    let [least, most] = [Infinity, 0];
    for (let at = start; at < end; at++) {
      const size = im ? Math.abs(re[at]) + Math.abs(im[at]) : re[at];
      if (size > most) most = size;
      if (size < least && size > 0) least = size;
    }
    const shift =
      least >= SMALL && most <= LARGE ? 0 : Math.round((Math.log(least) + Math.log(most)) / (2 * UNIT));
    const scale = shift === 0 ? 1 : Math.exp(-UNIT * shift);
    if (least * scale < SMALL || most * scale > LARGE) {
      this.spread(start, end, exponent);
      return this.normaliseEach(start, end, target);
    }
    if (shift !== 0 || target !== start) {
      for (let at = start, out = target; at < end; at++, out++) re[out] = re[at] * scale;
      if (im) for (let at = start, out = target; at < end; at++, out++) im[out] = im[at] * scale;
    }
    return exponent + shift;
  }

  private normaliseEach(start: number, end: number, target: number): number {
    const { re, im, exponents } = this;
    for (let at = start, out = target; at < end; at++, out++) {
      const size = this.sizeAt(at);
      let scale = 1;
      let exponent = size === 0 ? -Infinity : exponents[at];
      for (; size * scale > LARGE; exponent++) scale *= SMALL;
      for (; size * scale < SMALL && size > 0; exponent--) scale *= LARGE;
      re[out] = re[at] * scale;
      exponents[out] = exponent;
      if (im) im[out] = im[at] * scale;
    }
    return NaN;
  }

  private sizeAt(at: number): number {
    return Math.abs(this.re[at]) + (this.im ? Math.abs(this.im[at]) : 0);
  }
}

/** out += a·b, three ways: for real entries with shared exponents, for complex ones, and for any with their own. */
export function addReal(re: Values, out: number, a: number, b: number): void {
  re[out] += re[a] * re[b];
}

export function addComplex(re: Values, im: Values, out: number, a: number, b: number): void {
  const x = re[a];
  const y = im[a];
  const u = re[b];
  const v = im[b];
  re[out] += x * u - y * v;
  im[out] += x * v + y * u;
}

export function addSeparate({ re, im, exponents }: Scaled, out: number, a: number, b: number): void {
  const exponent = exponents[a] + exponents[b];
  const gap = exponent - exponents[out];
  const old = gap > 0 ? fade(gap) : 1;
  const fresh = gap < 0 ? fade(-gap) : 1;
  if (gap > 0) exponents[out] = exponent;
  re[out] = old * re[out] + fresh * (re[a] * re[b] - (im ? im[a] * im[b] : 0));
  if (im) im[out] = old * im[out] + fresh * (re[a] * im[b] + im[a] * re[b]);
}
