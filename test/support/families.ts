// The families of reference/geometry.json, as users give them.

import reference from "../reference/geometry.json";
import { modelOf } from "./pairs.ts";

const TEMPERATURE = modelOf(
  3,
  [0.3, -0.2, 0.1, 0.4, -0.25, 0.15].map((term) => `${term}*beta`),
);

export const FAMILIES = {
  bernoulli: "bernoulli",
  poisson: "poisson",
  normal: "normal",
  curved_normal: "curved-normal",
  hardy_weinberg: "hardy-weinberg",
  trinomial: "trinomial",
  spin4_shared: "shared-spins",
  spin3_temperature: TEMPERATURE,
  spin2_product: "product-spins",
  spin3_product: "product-spins",
};

export const referenceFamilies = Object.entries(reference.families).map(([name, expected]) => ({
  name,
  family: FAMILIES[name],
  more: name === "spin4_shared" ? { n: 4 } : {},
  expected,
}));

export const OWN_NORMAL = {
  parameters: ["mean", "sd"],
  ambient: "normal",
  bounds: [
    [null, null],
    [0, Infinity],
  ],
  theta: ([mean, sd]) => [mean.div(sd.pow(2)), sd.pow(-2).mul(-0.5)],
};

export const OWN_BERNOULLI = {
  parameters: ["u"],
  ambient: { statistics: [[0], [1]] },
  bounds: [[0, 1]],
  theta: ([u]) => [u.div(u.neg().add(1)).log()],
};
