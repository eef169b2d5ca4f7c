// A spin model of any size, with its couplings stored densely or by neighbour.

import { termIndices, termZeros } from "../math/zeros.ts";
import { asSpinModel, eachTerm, type Model } from "./model.ts";
import { MAX_SPINS } from "./spin-model.ts";

/** Spin i's couplings are the slots from `starts[i]` up to `starts[i + 1]`, in rising order of `neighbours`. */
export interface Links {
  starts: Int32Array;
  neighbours: Int32Array;
}

/** Without `links` it is a `SpinModel`, whose slots are the entries of its matrix. Each coupling has two slots. */
export interface SpinGraph {
  n: number;
  constant: number;
  fields: Float64Array;
  couplings: Float64Array;
  links?: Links;
}

/** Up to this many spins, or above this share of the pairs, a matrix is the quicker. */
export const FEW_SPINS = 64;
const DENSE_SHARE = 1 / 8;

/** For a model that `isPairwise`. */
export function asSpinGraph(model: Model): SpinGraph {
  const n = model.fields.length;
  if (n <= FEW_SPINS) return asSpinModel(model);
  const starts = new Int32Array(n + 1);
  const { constant, fields } = eachTerm(model, (i, j) => {
    starts[i + 1]++;
    starts[j + 1]++;
  });
  for (let i = 0; i < n; i++) starts[i + 1] += starts[i];
  if (n <= MAX_SPINS && starts[n] > DENSE_SHARE * n * n) return asSpinModel(model);

  const [neighbours, couplings, next] = [termIndices(starts[n]), termZeros(starts[n]), starts.slice()];
  eachTerm(model, (i, j, J) => {
    neighbours[next[i]] = j;
    neighbours[next[j]] = i;
    couplings[next[i]++] = couplings[next[j]++] = J;
  });
  return { n, constant, fields, ...tidy({ starts, neighbours }, couplings) };
}

/** Sorts each spin's slots, and adds up those of one neighbour, in place. */
function tidy({ starts, neighbours }: Links, couplings: Float64Array) {
  const sums = new Float64Array(starts.length);
  let kept = 0;
  for (let i = 0, first = 0; i + 1 < starts.length; i++) {
    const end = starts[i + 1];
    let sorted = true;
    for (let slot = first; slot < end; slot++) {
      sums[neighbours[slot]] += couplings[slot];
      sorted &&= slot === first || neighbours[slot - 1] <= neighbours[slot];
    }
    if (!sorted) neighbours.subarray(first, end).sort();
    for (; first < end; first++) {
      const j = neighbours[first];
      if (sums[j] === 0) continue;
      neighbours[kept] = j;
      couplings[kept++] = sums[j];
      sums[j] = 0;
    }
    starts[i + 1] = kept;
  }
  return {
    links: { starts, neighbours: neighbours.subarray(0, kept) },
    couplings: couplings.subarray(0, kept),
  };
}

export const firstSlot = ({ n, links }: SpinGraph, i: number): number => (links ? links.starts[i] : i * n);

/** The spin at the far end of one of spin i's slots. */
export const neighbourAt = ({ n, links }: SpinGraph, i: number, slot: number): number =>
  links ? links.neighbours[slot] : slot - i * n;

/** Adds the field that spin i exerts on the others when its value is `value`. */
export function exert(
  { n, couplings, links }: SpinGraph,
  i: number,
  value: number,
  fields: Float64Array,
): void {
  if (links) {
    const { starts, neighbours } = links;
    for (let slot = starts[i], end = starts[i + 1]; slot < end; slot++)
      fields[neighbours[slot]] += value * couplings[slot];
  } else for (let j = 0, slot = i * n; j < n; j++) fields[j] += value * couplings[slot++];
}

/** Sets `product` to J·`values`. */
export function multiply(graph: SpinGraph, values: ArrayLike<number>, product: Float64Array): Float64Array {
  const { n, couplings } = graph;
  for (let i = 0, slot = 0; i < n; i++) {
    let sum = 0;
    for (const end = firstSlot(graph, i + 1); slot < end; slot++)
      sum += couplings[slot] * values[neighbourAt(graph, i, slot)];
    product[i] = sum;
  }
  return product;
}

/** Σ over the spins of their number of slots squared: the work in J·J. */
export function countPaths(graph: SpinGraph): number {
  let paths = 0;
  for (let i = 0; i < graph.n; i++) paths += (firstSlot(graph, i + 1) - firstSlot(graph, i)) ** 2;
  return paths;
}
