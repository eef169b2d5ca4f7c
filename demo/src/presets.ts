import type { SweepSpec } from "alphafield";

export interface Preset {
  about: string;
  /** Of `draw`. */
  spec: SweepSpec;
  /** The slider of N. */
  sizes: { min: number; max: number; step: number };
  settings: { n: number; alpha: number; beta: number; level: "auto" | "offset" };
}

const SPINS = { min: 4, max: 32, step: 1 };
const USUAL = { n: 16, alpha: 0.6, beta: 1, level: "auto" } as const;

export const PRESETS: Record<string, Preset> = {
  glass: {
    about:
      "Sherrington and Kirkpatrick’s model: every pair has a random coupling, and every spin a random field.",
    spec: { scaled: true, fieldSd: 0.5 },
    sizes: SPINS,
    settings: USUAL,
  },
  ferromagnet: {
    about: "Curie and Weiss’s model: every pair prefers to agree, in weak random fields.",
    spec: { scaled: true, mu: 1, variance: 0, fieldSd: 0.3 },
    sizes: SPINS,
    settings: { ...USUAL, alpha: 0.9 },
  },
  grid: {
    about: "A strip four spins wide, with couplings of ±1 between neighbours.",
    spec: { graph: "grid", width: 4, couplings: "sign", fieldSd: 0.5 },
    sizes: { min: 8, max: 32, step: 4 },
    settings: { ...USUAL, alpha: 0.8, beta: 0.6 },
  },
  potts: {
    about: "Variables with three states, each pair with a random liking for agreement.",
    spec: { potts: 3, variance: 0.5, fieldSd: 0.5 },
    sizes: { min: 3, max: 12, step: 1 },
    settings: { ...USUAL, n: 9 },
  },
  hopfield: {
    about: "A network that has stored three random patterns in its couplings.",
    spec: { couplings: "hopfield", scaled: true, fieldSd: 0.3 },
    sizes: SPINS,
    settings: { ...USUAL, alpha: 0.9, beta: 1.5 },
  },
  explosive: {
    about:
      "Aguilera and others’ ferromagnet. Above α = 1 order feeds on itself: near this β the probability has two humps, and a little more β tips it over.",
    spec: { scaled: true, mu: 1, variance: 0, fieldSd: 0.05 },
    sizes: SPINS,
    settings: { n: 20, alpha: 1.2, beta: 0.75, level: "offset" },
  },
};
