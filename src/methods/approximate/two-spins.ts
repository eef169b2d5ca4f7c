// Section 4 of the paper: two spins with the bracket 1 + H(x₁ + x₂) + J·x₁x₂, and the weight bracket^(1/r).

import { fillHyperbolicTables, logCosh } from "../../math/hyperbolic.ts";

/** c + H(x₁ + x₂) + J·x₁x₂. */
export interface Bracket {
  c: number;
  H: number;
  J: number;
}

/** The bracket to the power n, by Eqs. 10 to 12. They hold from n = 2, not from n = 3 as printed. */
export function powerOf({ H, J }: Bracket, n: number): Bracket {
  let power = { c: 1, H, J };
  for (let k = 2; k <= n; k++) {
    power = {
      c: power.c + 2 * H * power.H + J * power.J,
      H: H * (power.c + power.J) + (1 + J) * power.H,
      J: power.J + power.c * J + 2 * H * power.H,
    };
  }
  return power;
}

const valueAt = ({ c, H, J }: Bracket, x: number, y: number) => c + H * (x + y) + J * x * y;

export const smallestOf = (bracket: Bracket): number =>
  Math.min(valueAt(bracket, 1, 1), valueAt(bracket, 1, -1), valueAt(bracket, -1, -1));

/** Eq. 13. */
export function directMean(bracket: Bracket, r: number): number {
  const logs = [valueAt(bracket, 1, 1), valueAt(bracket, 1, -1), valueAt(bracket, -1, -1)].map(
    (each) => Math.log(each) / r,
  );
  const [up, mixed, down] = logs.map((log) => Math.exp(log - Math.max(...logs)));
  return (up - down) / (up + 2 * mixed + down);
}

/** The field that gives one spin the odds (B₊/B₋)^(1/r) while the other has the mean m. */
const fieldAt = (bracket: Bracket, r: number, m: number) =>
  Math.log(valueAt(bracket, 1, m) / valueAt(bracket, -1, m)) / (2 * r);

const POINTS = 2000;

/** The fields u at which `excess` rises through zero, from the lowest. Each lies within the reach of `fieldAt`. */
function rootsOf(bracket: Bracket, r: number, excess: (u: number) => number): number[] {
  const reach = 1 + Math.max(Math.abs(fieldAt(bracket, r, 1)), Math.abs(fieldAt(bracket, r, -1)));
  const roots: number[] = [];
  for (let k = 0; k < POINTS; k++) {
    let [low, high] = [k, k + 1].map((end) => Math.sinh(Math.asinh(reach) * ((2 * end) / POINTS - 1)));
    if (!(excess(low) < 0 && excess(high) >= 0)) continue;
    for (let step = 0; step < 100; step++) {
      const middle = (low + high) / 2;
      if (excess(middle) < 0) low = middle;
      else high = middle;
    }
    roots.push(high);
  }
  return roots;
}

/** The solution of Eq. 14 that damped iteration reaches from 0, which is the first in the direction of the field. */
export function meanFieldMean(bracket: Bracket, r: number): number {
  if (bracket.H === 0) return 0;
  const roots = rootsOf(bracket, r, (u) => u - fieldAt(bracket, r, Math.tanh(u)));
  return Math.tanh(bracket.H > 0 ? roots.find((u) => u > 0)! : roots.findLast((u) => u <= 0)!);
}

/** The mean at the lowest point of Eq. 15: the projection at α′ = 1 − (1 − α)n, with one field for both spins. */
export function projectedMean(bracket: Bracket, r: number, n: number): number {
  fillHyperbolicTables();
  const power = powerOf(bracket, n);
  const t = 1 - n * r;
  const G = (u: number) =>
    -(Math.log(valueAt(power, Math.tanh(t * u), Math.tanh(t * u))) + 2 * (logCosh(t * u) - t * logCosh(u))) /
    t;
  // At α′ = −1, where G is singular, there is only one minimum.
  const minima = rootsOf(power, n * r, (u) => u - fieldAt(power, n * r, Math.tanh(t * u)));
  return Math.tanh(minima.reduce((best, u) => (G(u) < G(best) ? u : best)));
}
