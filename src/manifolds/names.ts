export const FAMILY_NAMES = [
  "bernoulli",
  "poisson",
  "normal",
  "curved-normal",
  "hardy-weinberg",
  "trinomial",
  "shared-spins",
  "product-spins",
] as const;

export type FamilyName = (typeof FAMILY_NAMES)[number];

export const isFamilyName = (name: unknown): name is FamilyName => FAMILY_NAMES.includes(name as FamilyName);
