// The α-divergence between two models, summed over some of their states.

import type { PartsWeighing } from "../../methods/enumerate/factors.ts";
import { partSize, type Tiling } from "../../methods/enumerate/tiling.ts";
import { logWeightAt } from "../../models/weight.ts";
import { FactorTile } from "./factor-tile.ts";
import { heights } from "./weigh.ts";

/** A distribution whose weights add up to e^logTotal. */
export interface Side {
  tiling: Tiling;
  weighing: PartsWeighing;
  logTotal: number;
}

/** Two distributions with the same arrangement of their states. `r` is (1 − α)/2, for the divergence's own α. */
export interface Pair {
  sides: Side[];
  r: number;
}

/** (e^(t·x) − 1)/t. */
const expm1Over = (x: number, t: number) => (t === 0 ? x : Math.expm1(t * x) / t);

/** One state's (r·p + t·q − p^r·q^t)/(r·t), which is never negative, in a form that holds up to r = 0 and t = 0. */
function termOf(logP: number, logQ: number, r: number, t: number): number {
  if (logQ > logP) return termOf(logQ, logP, t, r);
  if (logP === -Infinity) return 0;
  if (logQ === -Infinity) return t > 0 ? Math.exp(logP) / t : Infinity;
  const gap = logQ - logP;
  // Where p^r·q^t dwarfs p, going through their ratio would overflow.
  if (t * gap > 40) return -Math.exp(logP + t * gap) / (r * t);
  if (t < 0.5) return (Math.exp(logP) * (Math.expm1(gap) - expm1Over(gap, t))) / r;
  // The same identity with the two sides exchanged, and the larger weight still outside.
  const mixed = r * gap < -40 ? Math.exp(t * gap) / r : Math.exp(gap) * expm1Over(-gap, r);
  return (Math.exp(logP) * (-Math.expm1(gap) - mixed)) / t;
}

export function divergeParts({ sides, r }: Pair, parts: number[]): number {
  const walks = sides.map(({ tiling, weighing }) => new FactorTile(tiling, weighing.origin));
  const [logP, logQ] = sides.map(({ tiling }) => new Float64Array(partSize(tiling)));
  let sum = 0;
  for (const part of parts) {
    [logP, logQ].forEach((logs, k) => {
      const { weighing, logTotal } = sides[k];
      const { columns } = walks[k];
      logs.fill(-Infinity);
      walks[k].eachRow(part, (first) => {
        for (let column = 0; column < columns; column++)
          logs[first + column] = logWeightAt(weighing.weight!, heights[column]) - logTotal;
      });
    });
    sum += logP.reduce((ofPart, each, at) => ofPart + termOf(each, logQ[at], r, 1 - r), 0);
  }
  return sum;
}
