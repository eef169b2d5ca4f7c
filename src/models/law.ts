import { InputError } from "../errors.ts";

/** w(x) = B(x)₊^(1/r), with the bracket B = 1 + r(βE + offset); exp(βE + offset) at r = 0. */
export interface Law {
  alpha: number;
  /** (1 − α)/2 = 1 − q. Everything is computed from r, which keeps its precision near α = 1. */
  r: number;
  beta: number;
  /** When set, the offset is whatever makes this the smallest bracket. */
  floor: number | undefined;
  offset: number;
}

/** How users state a law. */
export interface LawSettings {
  /** Default 1, the Boltzmann distribution. */
  alpha?: number;
  /** Tsallis's q = (1 + α)/2, in place of `alpha`. */
  q?: number;
  /** Default 1. Any real number. */
  beta?: number;
  /** Added to βE. Default 0. */
  offset?: number;
  /** In place of `offset`: the value of the smallest bracket. At α = 1 only 1 is defined. */
  floor?: number;
}

const RIVALS = [
  ["alpha", "q"],
  ["offset", "floor"],
] as const;
type Rivals = Partial<Record<(typeof RIVALS)[number][number], unknown>>;

/** `base` with `overrides` on top, where `q` also displaces `alpha`, `offset` displaces `floor`, and the reverse. */
export function override<T extends Rivals>(base: T, overrides: T): T {
  const merged = { ...base };
  for (const [one, other] of RIVALS) {
    if ([base, overrides].some((each) => each[one] !== undefined && each[other] !== undefined)) {
      throw new InputError(`${one} and ${other} set the same thing: give only one of them`);
    }
    if (overrides[one] !== undefined) merged[other] = undefined;
    if (overrides[other] !== undefined) merged[one] = undefined;
  }
  for (const key in overrides) merged[key] = overrides[key] ?? merged[key];
  return merged;
}

export function lawOf({
  q,
  alpha = q === undefined ? 1 : 2 * q - 1,
  beta = 1,
  offset = 0,
  floor,
}: LawSettings): Law {
  const r = q === undefined ? (1 - alpha) / 2 : 1 - q;
  if (r === 0 && floor !== undefined && floor !== 1) {
    throw new InputError(
      `floor ${floor} is undefined at alpha = 1, where every bracket is 1: use floor 1 or an offset`,
    );
  }
  return { alpha, r, beta, floor, offset };
}

/** A law applied to one model, seen from its likeliest state. */
export interface Peak {
  offset: number;
  /** The largest bracket for α < 1 and the smallest for α > 1. The model is valid if it is positive. */
  bracket: number;
  logWeight: number;
}

/** The peak of a model whose βE runs from `highest − spread` to `highest`. Twin of shaders/sweep/peak.wgsl. */
export function peakOf({ r, floor, offset }: Law, highest: number, spread: number): Peak {
  let exponent = highest + offset;
  let bracket = 1 + r * exponent;
  if (floor !== undefined) {
    // Going through the offset would lose a small floor to rounding.
    const climb = r < 0 ? 0 : spread;
    exponent = (r === 0 ? 0 : (floor - 1) / r) + climb;
    bracket = floor + r * climb;
    offset = exponent - highest;
  }
  const logBracket = bracket < 0.5 ? Math.log(bracket) : Math.log1p(r * exponent);
  return { offset, bracket, logWeight: r === 0 ? exponent : logBracket / r };
}

/** How far rounding can lift a bracket that should be zero, if the sizes of its terms, β's and the offset included, add up to `size`. */
export const bracketRounding = (r: number, size: number): number =>
  8 * Number.EPSILON * (1 + Math.abs(r) * size);

/** Refuses a law that defines no distribution on the model. */
export function checkPeak({ alpha, r }: Law, { offset, bracket }: Peak): void {
  if (bracket > 0) return;
  const limit = Number((offset - bracket / r).toPrecision(10));
  const value = Number(bracket.toPrecision(4));
  throw new InputError(
    r < 0
      ? `the lowest-energy state has the bracket ${value}, but at alpha = ${alpha} every bracket must be positive: lower the offset below ${limit}, or set a floor`
      : `every weight is zero, since the largest bracket is ${value}: raise the offset above ${limit}, or set a floor`,
  );
}
