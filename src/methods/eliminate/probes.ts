// Sums that no leaf holds, each from further passes over a tree whose variables' own leaves are altered.

import { times, type Complex } from "../../math/complex.ts";
import { pairIndex } from "../../models/spin-model.ts";
import { Messages, type Marginals } from "./boltzmann.ts";
import type { Tree } from "./tree.ts";

/** See `census` and `together` in `Averages`. */
export interface Probes {
  census?: boolean;
  pairs?: boolean;
}

/** The entries that follow the leaves': the census, then the pairs. */
export const probeSizes = (n: number, { census, pairs }: Probes): [number, number] => [
  census ? n + 1 : 0,
  pairs ? pairIndex(n, 0) : 0,
];

export const probePasses = (n: number, { census, pairs }: Probes): number =>
  (census ? n : 0) + (pairs ? n : 0);

/** They are linear in the weights, as marginals are, so a quadrature mixes them along with those. */
export function probedMarginals(tree: Tree, beta: Complex, probes: Probes): Marginals {
  const plain = new Messages(tree, beta).marginals();
  const [levels, pairs] = probeSizes(tree.variables, probes);
  if (levels + pairs === 0) return plain;
  const {
    logScale,
    re: { length },
  } = plain;
  const [re, im] = [plain.re, plain.im].map((values) => {
    const longer = new Float64Array(length + levels + pairs);
    longer.set(values ?? []);
    return longer;
  });
  if (levels > 0) addCensus(tree, beta, logScale, re.subarray(length), im.subarray(length));
  if (pairs > 0) addPairs(tree, beta, logScale, re.subarray(length + levels), im.subarray(length + levels));
  return { logScale, re, im: plain.im && im };
}

/** Turning every last state by an angle gives the census's Fourier transform there. */
function addCensus(tree: Tree, beta: Complex, logScale: number, re: Float64Array, im: Float64Array): void {
  const levels = tree.variables + 1;
  const roots = Array.from({ length: levels }, (_, k): Complex => {
    const angle = (2 * Math.PI * k) / levels;
    return [Math.cos(angle), Math.sin(angle)];
  });
  // At a real β, opposite angles give conjugates.
  const real = beta[1] === 0;
  for (let turn = 0; real ? 2 * turn <= levels : turn < levels; turn++) {
    const total = new Messages(tree, beta, roots[turn]).total(logScale);
    const share = (real && turn > 0 && 2 * turn < levels ? 2 : 1) / levels;
    for (let count = 0; count < levels; count++) {
      const [x, y] = times(total, roots[((levels - turn) * count) % levels]);
      re[count] += share * x;
      im[count] += share * y;
    }
  }
}

/** Holding one variable in its last state gives its pairs with all the others. */
function addPairs(tree: Tree, beta: Complex, logScale: number, re: Float64Array, im: Float64Array): void {
  const { starts, variables } = tree;
  for (let i = 1; i < variables; i++) {
    const energies = tree.energies.slice().fill(-Infinity, starts[i], starts[i + 1] - 1);
    const held = new Messages({ ...tree, energies }, beta).marginals();
    // The last state may be forbidden.
    if (held.logScale === -Infinity) continue;
    const scale = Math.exp(held.logScale - logScale);
    for (let j = 0; j < i; j++) {
      re[pairIndex(i, j)] = scale * held.re[starts[j + 1] - 1];
      im[pairIndex(i, j)] = scale * (held.im?.[starts[j + 1] - 1] ?? 0);
    }
  }
}
