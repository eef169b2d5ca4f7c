// Pairwise models as one vector θ: the fields, then the couplings (0, 1), (0, 2) and so on.

import { expectClose } from "./backends.ts";

export const upTo = (n) => Array.from({ length: n }, (_, k) => k);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const dot = (a, b) => sum(a.map((each, k) => each * b[k]));

export const pairsOf = (n) => upTo(n).flatMap((i) => upTo(n).flatMap((j) => (j > i ? [[i, j]] : [])));
export const featuresOf = (x) => [...x, ...pairsOf(x.length).map(([i, j]) => x[i] * x[j])];
export const thetaOf = ({ fields, couplings }) => [...fields, ...couplings.map(([, , J]) => J)];

export const modelOf = (n, theta, law) => ({
  fields: theta.slice(0, n),
  couplings: pairsOf(n).map(([i, j], k) => [i, j, theta[n + k]]),
  ...law,
});

/** In the references' order, where a bit 1 is the spin −1. */
export const spinsOf = (n, state) => upTo(n).map((i) => ((state >> i) & 1 ? -1 : 1));
export const rowsOf = (n, counts) => counts.flatMap((count, state) => Array(count).fill(spinsOf(n, state)));

/** Of tensors of any rank, relative to each entry's size where that is above 1. */
export function expectNear(found, wanted, tolerance) {
  const [ours, theirs] = [found, wanted].map((each) => [each].flat(4));
  const scales = theirs.map((value) => Math.max(1, Math.abs(value)));
  expectClose(
    ours.map((value, k) => value / scales[k]),
    theirs.map((value, k) => value / scales[k]),
    tolerance,
  );
}

/** The derivatives of a tensor along each coordinate, by differences of the fourth order. The new index is the first. */
export function differentiate(f, at, step = 1e-3) {
  const combine = (values) =>
    Array.isArray(values[0])
      ? values[0].map((_, k) => combine(values.map((each) => each[k])))
      : dot(values, [1, -8, 8, -1]) / (12 * step);
  return Promise.all(
    at.map(async (x, a) =>
      combine(await Promise.all([-2, -1, 1, 2].map((k) => f(at.with(a, x + k * step))))),
    ),
  );
}
