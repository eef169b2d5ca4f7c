// A user's program, which .ci/install checks and runs outside the checkout, in Node and in a page.

import { bayes, fit, solve, sweep, type Solution } from "alphafield";
import type { plotSweep } from "alphafield/plots";

const solution: Solution = await solve({ fields: [0.5], couplings: [] });
const result: Parameters<typeof plotSweep>[0] = await sweep(
  { n: 22, variance: 0, fieldSd: 0, samples: 16 },
  { backend: "cpu" },
);
const { model } = await fit([[1], [1], [-1]], { pseudoRows: 0 });
const { projected } = await bayes("poisson", [3, 4]);

// @ts-expect-error The types must not be `any`.
await solve({ fields: "none" }).catch(() => {});

const found = [solution.means[0], result.cells[0].observables.logZ!.mean!, model.fields[0], projected[0]];
const wanted = [Math.tanh(0.5), 22 * Math.LN2, Math.LN2 / 2, 3.75];
if (!found.every((value, k) => Math.abs(value - wanted[k]) < 1e-9))
  throw new Error(`found ${found.join()}, and not ${wanted.join()}`);
console.log("alphafield works");
