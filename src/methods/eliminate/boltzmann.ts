// Sum-product over a tree at a real or complex temperature.
//
// Every entry has an exponent of its own. That gives the range of logarithms, which cold models need, at nearly the
// speed of plain products.

import type { Complex } from "../../math/complex.ts";
import { LEFT, RIGHT, STEP_FIELDS, countSteps, eachRun, type Run, type Tree } from "./tree.ts";
import { workspace } from "./workspace.ts";

/** An entry is (re + i·im)·e^(UNIT·exponent), with a modulus within e^±UNIT. Zero has the exponent −Infinity. */
const UNIT = 128;
const [SMALL, LARGE] = [Math.exp(-UNIT), Math.exp(UNIT)];

/** e^(−UNIT·gap). Past these gaps, the smaller of two products is lost in the rounding of the larger. */
const FADES = new Float64Array([0, 1, 2, 3, 4, Infinity]).map((gap) => Math.exp(-UNIT * gap));
const fade = (gap: number) => FADES[gap < 5 ? gap | 0 : 5];

export class Messages {
  private readonly re: Float64Array;
  private readonly im: Float64Array | undefined;
  private readonly exponents: Float64Array;

  /** Passes the messages of the weights e^(βE) up to the root. Only the newest instance is valid. */
  constructor(
    private readonly tree: Tree,
    [real, imaginary]: Complex,
  ) {
    const { starts, energies, leaves } = tree;
    // Two more tables hold the results of a step on the way down.
    const length = starts.at(-1)! + 2 * tree.largest;
    const re = (this.re = workspace(0, length));
    const exponents = (this.exponents = workspace(1, length));
    const im = (this.im = imaginary === 0 ? undefined : workspace(2, length));
    for (let at = 0; at < energies.length; at++) {
      const allowed = energies[at] > -Infinity;
      const energy = allowed ? energies[at] : 0;
      const exponent = Math.round((real * energy) / UNIT);
      exponents[at] = allowed ? exponent : -Infinity;
      re[at] = allowed ? Math.exp(real * energy - UNIT * exponent) : 0;
      if (!im) continue;
      im[at] = re[at] * Math.sin(imaginary * energy);
      re[at] *= Math.cos(imaginary * energy);
    }

    const up: Run = (out, left, right, first, count) => {
      const { maps } = tree;
      for (let k = 0, map = first; k < count; k++, map += 2)
        addProduct(re, im, exponents, (out + k) | 0, (left + maps[map]) | 0, (right + maps[map + 1]) | 0);
    };
    for (let step = 0, end = countSteps(tree); step < end; step++) {
      const [from, to] = [starts[leaves + step], starts[leaves + step + 1]];
      this.clear(from, to);
      eachRun(tree, step, up);
      this.normalise(from, to, from);
    }
  }

  /** The logarithm of the modulus of the product of two entries, for real messages. */
  logProduct(a: number, b: number): number {
    return UNIT * (this.exponents[a] + this.exponents[b]) + Math.log(this.re[a] * this.re[b]);
  }

  /** Σ e^(βE) over the states that take each entry of each leaf, divided by e^logScale. Consumes the messages. */
  marginals(): Marginals {
    const { tree, re, im, exponents } = this;
    const { starts, steps, maps, leaves } = tree;
    const scratch = [starts.at(-1)!, starts.at(-1)! + tree.largest];
    const root = scratch[0] - 1;
    [re[root], exponents[root]] = [1, 0];
    if (im) im[root] = 0;

    let [toLeft, toRight] = [0, 0];
    const down: Run = (out, left, right, first, count) => {
      const [leftShift, rightShift] = [toLeft | 0, toRight | 0];
      for (let k = 0, map = first; k < count; k++, map += 2) {
        const [a, b, from] = [(left + maps[map]) | 0, (right + maps[map + 1]) | 0, (out + k) | 0];
        addProduct(re, im, exponents, (a + leftShift) | 0, from, b);
        addProduct(re, im, exponents, (b + rightShift) | 0, from, a);
      }
    };
    // A table is no longer needed once its step is done, so the message to it takes its place.
    const replace = (table: number, from: number) => {
      const [start, size] = [starts[table], starts[table + 1] - starts[table]];
      if (table < leaves) {
        this.normalise(from, from + size, from);
        for (let k = 0; k < size; k++) multiply(re, im, exponents, from + k, start + k);
      }
      this.normalise(from, from + size, start);
    };
    for (let step = countSteps(tree) - 1; step >= 0; step--) {
      const [left, right] = [steps[step * STEP_FIELDS + LEFT], steps[step * STEP_FIELDS + RIGHT]];
      [toLeft, toRight] = [scratch[0] - starts[left], scratch[1] - starts[right]];
      this.clear(scratch[0], starts[left + 1] + toLeft);
      this.clear(scratch[1], starts[right + 1] + toRight);
      eachRun(tree, step, down);
      replace(left, scratch[0]);
      replace(right, scratch[1]);
    }
    return this.readLeaves();
  }

  /** Scales by leaf 0, whose entries, like any leaf's, add up to the partition function. */
  private readLeaves(): Marginals {
    const { re, im, exponents, tree } = this;
    const { length } = tree.energies;
    const exponent = exponents.subarray(0, tree.starts[1]).reduce((most, each) => Math.max(most, each));
    const read = (values: Float64Array) => {
      const scaled = values.slice(0, length);
      for (let at = 0; at < length; at++)
        if (exponents[at] !== exponent) scaled[at] *= Math.exp(UNIT * Math.min(exponents[at] - exponent, 4));
      return scaled;
    };
    return { logScale: UNIT * exponent, re: read(re), im: im && read(im) };
  }

  private clear(from: number, to: number): void {
    const { re, im, exponents } = this;
    for (let at = from; at < to; at++) {
      re[at] = 0;
      exponents[at] = -Infinity;
      if (im) im[at] = 0;
    }
  }

  /** Brings some entries' moduli back into range, and moves them to `target`. */
  private normalise(from: number, to: number, target: number): void {
    const { re, im, exponents } = this;
    for (let at = from, out = target; at < to; at++, out++) {
      const size = Math.abs(re[at]) + (im ? Math.abs(im[at]) : 0);
      let scale = 1;
      let exponent = size === 0 ? -Infinity : exponents[at];
      for (; size * scale > LARGE; exponent++) scale *= SMALL;
      for (; size * scale < SMALL && size > 0; exponent--) scale *= LARGE;
      re[out] = re[at] * scale;
      exponents[out] = exponent;
      if (im) im[out] = im[at] * scale;
    }
  }
}

export interface Marginals {
  logScale: number;
  re: Float64Array;
  im: Float64Array | undefined;
}

type Values = Float64Array;

function addProduct(
  re: Values,
  im: Values | undefined,
  exponents: Values,
  out: number,
  a: number,
  b: number,
): void {
  const exponent = exponents[a] + exponents[b];
  const gap = exponent - exponents[out];
  let old = 1;
  let fresh = 1;
  if (gap > 0) {
    old = fade(gap);
    exponents[out] = exponent;
  } else if (gap < 0) fresh = fade(-gap);
  if (im) {
    const product = re[a] * re[b] - im[a] * im[b];
    im[out] = old * im[out] + fresh * (re[a] * im[b] + im[a] * re[b]);
    re[out] = old * re[out] + fresh * product;
  } else re[out] = old * re[out] + fresh * re[a] * re[b];
}

function multiply(re: Values, im: Values | undefined, exponents: Values, out: number, by: number): void {
  const product = re[out] * re[by] - (im ? im[out] * im[by] : 0);
  if (im) im[out] = re[out] * im[by] + im[out] * re[by];
  re[out] = product;
  exponents[out] += exponents[by];
}
