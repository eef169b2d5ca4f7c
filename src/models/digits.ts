// Splits variables with many states into digits, so that any variable fits along one side of a tile.

import { decode, indexIn, sizeOf, type FactorModel } from "./factor-model.ts";

export const MAX_DIGIT = 32;

/** The most significant first. Where no digit divides `states`, their product exceeds it a little. */
function radicesOf(states: number): number[] {
  if (states <= MAX_DIGIT) return [states];
  const padded = (radix: number) => radix * Math.ceil(states / radix);
  let best = MAX_DIGIT;
  for (let radix = best - 1; radix >= 4; radix--) if (padded(radix) < padded(best)) best = radix;
  return [...radicesOf(Math.ceil(states / best)), best];
}

export class Digits {
  /** The same distribution over digits. Combinations past a variable's last state are forbidden. */
  readonly model: FactorModel;
  private readonly digits: number[][];
  private readonly padded: number[];

  constructor(private readonly whole: FactorModel) {
    const cardinalities: number[] = [];
    this.digits = whole.cardinalities.map((states) =>
      radicesOf(states).map((radix) => cardinalities.push(radix) - 1),
    );
    this.padded = this.digits.map((digits) => sizeOf(cardinalities, digits));
    // A variable that is in no factor still needs its padding forbidden.
    const guards = whole.cardinalities.flatMap((states, i) =>
      states < this.padded[i] ? [{ scope: [i], table: new Float64Array(states) }] : [],
    );
    const factors = whole.factors.concat(guards).map(({ scope, table }) => {
      const size = sizeOf(this.padded, scope);
      if (size === table.length) return { scope: this.split(scope), table };
      const larger = new Float64Array(size).fill(-Infinity);
      this.entriesOf(scope).forEach((at, k) => (larger[at] = table[k]));
      return { scope: this.split(scope), table: larger };
    });
    this.model = { cardinalities, constant: whole.constant, factors };
  }

  split(scope: readonly number[]): number[] {
    return scope.flatMap((i) => this.digits[i]);
  }

  /** A table over `scope`, from one over its digits. */
  joinTable(scope: readonly number[], table: ArrayLike<number>): number[] {
    return this.entriesOf(scope).map((at) => table[at]);
  }

  joinState(state: ArrayLike<number>): number[] {
    return this.digits.map((digits) => indexIn(this.model.cardinalities, digits, state));
  }

  private entriesOf(scope: readonly number[]): number[] {
    const { cardinalities } = this.whole;
    const state = new Int32Array(cardinalities.length);
    return Array.from({ length: sizeOf(cardinalities, scope) }, (_, at) =>
      indexIn(this.padded, scope, decode(cardinalities, scope, at, state)),
    );
  }
}
