import spins from "../reference/spins.json";

export const referenceModels = spins.models.map(({ name, expected, ...model }) => ({
  name,
  model,
  expected: { ...expected, energy: { min: -expected.maxE, max: -expected.minE, mean: -expected.meanE } },
}));
