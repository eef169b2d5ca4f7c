// Sum-product over a tree at a real or complex temperature.

import { times, type Complex } from "../../math/complex.ts";
import { Scaled, UNIT, addComplex, addReal, addSeparate } from "./scaled.ts";
import { LEFT, RIGHT, STEP_FIELDS, countSteps, eachRun, type Run, type Tree } from "./tree.ts";

/** Σ e^(βE) over the states that take each entry of each leaf, divided by e^logScale. */
export interface Marginals {
  logScale: number;
  re: Float64Array;
  im: Float64Array | undefined;
}

/** Small functions of one loop each, which the compiler treats best. The first suits tables with shared exponents. */
function runsUp(values: Scaled, maps: Int32Array): [Run, Run] {
  const { re, im } = values;
  const real: Run = (out, left, right, first, count) => {
    for (let k = 0, map = first; k < count; k++, map += 2)
      addReal(re, (out + k) | 0, (left + maps[map]) | 0, (right + maps[map + 1]) | 0);
  };
  const complex: Run = (out, left, right, first, count) => {
    for (let k = 0, map = first; k < count; k++, map += 2)
      addComplex(re, im!, (out + k) | 0, (left + maps[map]) | 0, (right + maps[map + 1]) | 0);
  };
  const separate: Run = (out, left, right, first, count) => {
    for (let k = 0, map = first; k < count; k++, map += 2)
      addSeparate(values, (out + k) | 0, (left + maps[map]) | 0, (right + maps[map + 1]) | 0);
  };
  return [im ? complex : real, separate];
}

/** The message to each of a step's two tables is the one from above times the other table. `shifts` say where they go. */
function runsDown(values: Scaled, maps: Int32Array, shifts: Int32Array): [Run, Run] {
  const { re, im } = values;
  const real: Run = (out, left, right, first, count) => {
    for (let k = 0, map = first, toLeft = shifts[0], toRight = shifts[1]; k < count; k++, map += 2) {
      const a = (left + maps[map]) | 0;
      const b = (right + maps[map + 1]) | 0;
      addReal(re, (a + toLeft) | 0, (out + k) | 0, b);
      addReal(re, (b + toRight) | 0, (out + k) | 0, a);
    }
  };
  const general =
    (separate: boolean): Run =>
    (out, left, right, first, count) => {
      for (let k = 0, map = first, toLeft = shifts[0], toRight = shifts[1]; k < count; k++, map += 2) {
        const a = (left + maps[map]) | 0;
        const b = (right + maps[map + 1]) | 0;
        if (separate) {
          addSeparate(values, (a + toLeft) | 0, (out + k) | 0, b);
          addSeparate(values, (b + toRight) | 0, (out + k) | 0, a);
        } else {
          addComplex(re, im!, (a + toLeft) | 0, (out + k) | 0, b);
          addComplex(re, im!, (b + toRight) | 0, (out + k) | 0, a);
        }
      }
    };
  return [im ? general(false) : real, general(true)];
}

export class Messages {
  private readonly values: Scaled;
  /** Each table's exponent. */
  private readonly scales: Float64Array;

  /**
   * Passes the messages of the weights e^(βE) up to the root. `turn`, of modulus 1, multiplies each variable's last state.
   * Only the newest instance is valid.
   */
  constructor(
    private readonly tree: Tree,
    [real, imaginary]: Complex,
    turn?: Complex,
  ) {
    const { starts, steps, energies, leaves } = tree;
    // Two more tables hold the results of a step on the way down.
    const values = (this.values = new Scaled(
      starts.at(-1)! + 2 * tree.largest,
      imaginary !== 0 || turn !== undefined,
    ));
    const scales = (this.scales = new Float64Array(starts.length - 1));
    for (let leaf = 0; leaf < leaves; leaf++)
      scales[leaf] = values.exponentiate(starts[leaf], starts[leaf + 1], energies, real, imaginary);
    for (let i = 0; turn && i < tree.variables; i++) {
      const [{ re }, im, at] = [values, values.im!, starts[i + 1] - 1];
      [re[at], im[at]] = times([re[at], im[at]], turn);
    }

    const runs = runsUp(values, tree.maps);
    for (let step = 0, end = countSteps(tree); step < end; step++) {
      const [left, right, table] = [
        steps[step * STEP_FIELDS + LEFT],
        steps[step * STEP_FIELDS + RIGHT],
        leaves + step,
      ];
      const exponent = scales[left] + scales[right];
      const separate = Number.isNaN(exponent);
      if (separate) this.spread(left, right);
      values.clear(starts[table], starts[table + 1], separate);
      eachRun(tree, step, runs[Number(separate)]);
      scales[table] = values.normalise(starts[table], starts[table + 1], exponent, starts[table]);
    }
  }

  /** The sum of all the weights, divided by e^logScale. */
  total(logScale: number): Complex {
    const { re, im, exponents } = this.values;
    const root = this.tree.starts.at(-1)! - 1;
    const shared = this.scales.at(-1)!;
    if (re[root] === 0 && !im?.[root]) return [0, 0];
    const scale = Math.exp(UNIT * (Number.isNaN(shared) ? exponents[root] : shared) - logScale);
    return [scale * re[root], scale * (im?.[root] ?? 0)];
  }

  /** For real messages: the products of a step's two tables at each state of its variable, up to a common factor. */
  products(
    step: number,
    out: Float64Array,
    left: number,
    leftStride: number,
    right: number,
    rightStride: number,
  ): void {
    const { re, exponents } = this.values;
    const { steps } = this.tree;
    for (let k = 0; k < out.length; k++) out[k] = re[left + k * leftStride] * re[right + k * rightStride];
    if (
      !Number.isNaN(
        this.scales[steps[step * STEP_FIELDS + LEFT]] + this.scales[steps[step * STEP_FIELDS + RIGHT]],
      )
    )
      return;
    const logs = out.map(
      (each, k) =>
        Math.log(each) + UNIT * (exponents[left + k * leftStride] + exponents[right + k * rightStride]),
    );
    const largest = logs.reduce((most, each) => Math.max(most, each));
    out.set(logs.map((each) => Math.exp(each - largest)));
  }

  /** Consumes the messages: a table is not needed once its step is done, so the message to it takes its place. */
  marginals(): Marginals {
    const { tree, values, scales } = this;
    const { starts, steps, leaves } = tree;
    const scratch = [starts.at(-1)!, starts.at(-1)! + tree.largest];
    const root = scratch[0] - 1;
    values.clear(root, root + 1, false);
    [values.re[root], scales[scales.length - 1]] = [1, 0];

    const shifts = new Int32Array(2);
    const runs = runsDown(values, tree.maps, shifts);
    for (let step = countSteps(tree) - 1; step >= 0; step--) {
      const [left, right, table] = [
        steps[step * STEP_FIELDS + LEFT],
        steps[step * STEP_FIELDS + RIGHT],
        leaves + step,
      ];
      const separate = Number.isNaN(scales[left] + scales[right] + scales[table]);
      if (separate) this.spread(left, right, table);
      shifts[0] = scratch[0] - starts[left];
      shifts[1] = scratch[1] - starts[right];
      values.clear(scratch[0], starts[left + 1] + shifts[0], separate);
      values.clear(scratch[1], starts[right + 1] + shifts[1], separate);
      eachRun(tree, step, runs[Number(separate)]);
      const toRight = separate ? NaN : scales[table] + scales[left];
      this.receive(left, scratch[0], separate ? NaN : scales[table] + scales[right]);
      this.receive(right, scratch[1], toRight);
    }
    return this.readLeaves();
  }

  private spread(...tables: number[]): void {
    const { starts } = this.tree;
    for (const table of tables) this.values.spread(starts[table], starts[table + 1], this.scales[table]);
  }

  /** Puts the message at `from` in a table's place. A leaf takes their product, with an exponent for each entry. */
  private receive(table: number, from: number, exponent: number): void {
    const { values, scales } = this;
    const { starts, leaves } = this.tree;
    const [start, size] = [starts[table], starts[table + 1] - starts[table]];
    if (table >= leaves) scales[table] = values.normalise(from, from + size, exponent, start);
    // The last leaf is the number 1, which many steps share.
    if (table >= leaves - 1) return;
    const { re, im, exponents } = values;
    for (let at = start, by = from; at < start + size; at++, by++) {
      const product = re[at] * re[by] - (im ? im[at] * im[by] : 0);
      if (im) im[at] = re[at] * im[by] + im[at] * re[by];
      re[at] = product;
      exponents[at] += Number.isNaN(exponent) ? exponents[by] : exponent;
    }
    values.normalise(start, start + size, NaN, start);
  }

  /** Scales by leaf 0, whose entries, like any leaf's, add up to the partition function. */
  private readLeaves(): Marginals {
    const { re, im, exponents } = this.values;
    const { starts, leaves } = this.tree;
    const length = starts[leaves - 1];
    const exponent = exponents.subarray(0, starts[1]).reduce((most, each) => Math.max(most, each));
    const read = (values: Float64Array) => {
      const scaled = values.slice(0, length);
      for (let at = 0; at < length; at++)
        if (exponents[at] !== exponent) scaled[at] *= Math.exp(UNIT * Math.min(exponents[at] - exponent, 4));
      return scaled;
    };
    return { logScale: UNIT * exponent, re: read(re), im: im && read(im) };
  }
}
