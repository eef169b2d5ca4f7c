// A sample's truth, from an exact method that answers in tables of probabilities.

import { pairIndex } from "../../models/spin-model.ts";
import { meanEnergy, type Averages, type Findings, type Magnetisation } from "../exact.ts";
import type { Cell } from "./cell.ts";
import { centred, meansAmong, type Truth } from "./score.ts";

export function truthFromTables(
  { ensemble, law }: Cell,
  { peak, extremes, plain, problem }: Omit<Findings, "escort"> & { problem: Truth["problem"] },
): Truth {
  return {
    problem,
    means: () => meansAmong(ensemble, plain.marginals.flat()),
    logZ: () => peak.logWeight + plain.logTotal,
    energy: () => meanEnergy(law, extremes, plain.drop),
    variance: () => plain.variance,
    magnetisation: () => magnetisationOf(plain),
    overlap: () => overlapOf(plain),
    groundEnergy: extremes.min,
    offset: peak.offset,
  };
}

/** For variables that all have the same number of states. */
function magnetisationOf({ census, marginals }: Averages): Magnetisation {
  const sizeAt = (count: number) => Math.abs(centred(count / marginals.length, marginals[0].length));
  const total = census!.reduce((sum, chance) => sum + chance);
  const moment = (power: number) =>
    Math.max(census!.reduce((sum, chance, count) => sum + chance * sizeAt(count) ** power, 0) / total, 0);
  return [moment(1), moment(2), moment(4)];
}

function overlapOf({ together, marginals }: Averages): number {
  // A variable is `low`, plus `rise` if it is in its last state.
  const variables = marginals.map((chances) => {
    const low = centred(0, chances.length);
    return { low, rise: centred(1, chances.length) - low, last: chances.at(-1)! };
  });
  let sum = 0;
  variables.forEach((x, i) => {
    for (let j = 0; j <= i; j++) {
      const y = variables[j];
      const both = j < i ? together![pairIndex(i, j)] : x.last;
      const product = x.low * (y.low + y.rise * y.last) + x.rise * (y.low * x.last + y.rise * both);
      sum += (j < i ? 2 : 1) * product * product;
    }
  });
  return sum;
}
