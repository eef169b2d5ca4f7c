// What a straight contour leaves out beyond its last node.
//
// Z(β + iy) dies away with y, which looks like convergence. But where the energies lie on or near a grid, their phases
// realign further out and it comes back in full: on a chain of forty equal bonds, that moves log Z by 0.007 at α = −1.
//
// Such echoes can be found without elimination. Given the other variables, those that share no table are independent, so
// |Z(β + iy)|/Z(β) is at most the mean, over draws at β, of the product of each one's own such ratio.

import { indexIn, strideIn, type Factor } from "../../models/factor-model.ts";
import type { Plan } from "./plan.ts";

/** For each draw and each of some variables that share no table: x at each of its allowed states. */
export type Neighbourhoods = Float64Array[][];

export const ECHO_DRAWS = 8;

/** The product over this many is negligible unless their phases align. */
const MAX_VARIABLES = 256;

/** Steps of the contour to search. */
const HORIZON = 2 ** 13;

/** No echo is wider than this many steps. */
const ECHO_WIDTH = 8;

/** `draws` holds states one after another, and x is `slope` times E. */
export function neighbourhoodsOf({ model, leaves }: Plan, draws: Int32Array, slope: number): Neighbourhoods {
  const { cardinalities } = model;
  const n = cardinalities.length;
  const tablesOf = cardinalities.map((): Factor[] => []);
  for (const leaf of leaves) for (const i of leaf.scope) tablesOf[i].push(leaf);
  const blocked = new Uint8Array(n);
  const apart = [...tablesOf.keys()]
    .sort((a, b) => tablesOf[a].length - tablesOf[b].length)
    .filter((i) => {
      if (blocked[i]) return false;
      for (const { scope } of tablesOf[i]) for (const j of scope) blocked[j] = 1;
      return true;
    });
  const chosen = apart.filter((_, k) => k % Math.ceil(apart.length / MAX_VARIABLES) === 0);

  return Array.from({ length: draws.length / n }, (_, draw) => {
    const state = draws.subarray(draw * n);
    return chosen.map((i) => {
      const xs = new Float64Array(cardinalities[i]);
      for (const { scope, table } of tablesOf[i]) {
        const [at, stride] = [indexIn(cardinalities, scope, state), strideIn(cardinalities, scope, i)];
        xs.forEach(
          (_, value) => (xs[value] += slope * (table[at + (value - state[i]) * stride] - table[at])),
        );
      }
      return xs.filter(Number.isFinite);
    });
  });
}

/** The bound on |Z(β + iy)|/Z(β) at y = 0, step, 2·step and so on. */
function envelopeOf(draws: Neighbourhoods, beta: number, step: number, length: number): Float64Array {
  const envelope = new Float64Array(length);
  for (const variables of draws) {
    const chances = variables.map((xs) => {
      const highest = xs.reduce((most, x) => Math.max(most, x));
      const weights = xs.map((x) => Math.exp(beta * (x - highest)));
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => weight / total);
    });
    for (let k = 0; k < length; k++) {
      let squared = 1;
      for (let i = 0; i < variables.length && squared > 1e-26; i++) {
        let [re, im] = [0, 0];
        for (let value = 0; value < chances[i].length; value++) {
          re += chances[i][value] * Math.cos(k * step * variables[i][value]);
          im += chances[i][value] * Math.sin(k * step * variables[i][value]);
        }
        squared *= re * re + im * im;
      }
      envelope[k] += Math.sqrt(squared) / draws.length;
    }
  }
  return envelope;
}

/** A bound on ∫ (1 + y²/β²)^(−power/2) dy from y on: the modulus of the contour's kernel, relative to its start. */
export function kernelTail(y: number, beta: number, power: number): number {
  const square = (y / beta) ** 2;
  return power > 1
    ? (Math.exp((1 - power / 2) * Math.log1p(square)) * beta * beta) / (y * (power - 1))
    : Infinity;
}

/** Returns ∫ |kernel|·|Z(β + iy)|/Z(β) dy from a given y on, as far as the draws can bound it. Nothing below `small` matters. */
export function findEchoes(
  draws: Neighbourhoods,
  { beta, step, power, small }: Record<"beta" | "step" | "power" | "small", number>,
): (y: number) => number {
  let length = 64;
  while (length < HORIZON && kernelTail(length * step, beta, power) > small) length *= 2;
  const envelope = envelopeOf(draws, beta, step, length);
  // Further echoes cannot come more often than those seen, or than one in the whole search.
  const seen = envelope.subarray(length / 2).reduce((sum, each) => sum + each);
  const beyond = (y: number) => kernelTail(y, beta, power) * Math.min((2 * seen + ECHO_WIDTH) / length, 1);
  return (y) => {
    let sum = beyond(Math.max(y, length * step));
    for (let k = Math.floor(y / step); k < length; k++)
      sum += step * envelope[k] * Math.exp((-power / 2) * Math.log1p(((k * step) / beta) ** 2));
    return sum;
  };
}
