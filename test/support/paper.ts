// The paper's algorithms, written straight from its equations with no care for speed or limits.

import { fillStart } from "../../src/math/random.ts";
import { naive, statesOf } from "./naive.ts";

function start(n, purpose, run) {
  const values = new Float64Array(n);
  fillStart(values, { seed: 0, n, sample: 0, purpose }, run, 0.1);
  return [...values];
}

const sum = (values) => values.reduce((a, b) => a + b, 0);

function bracketOf({ fields, couplings, alpha }, offset) {
  return (m) =>
    1 +
    ((1 - alpha) / 2) *
      (offset + sum(fields.map((h, i) => h * m[i])) + sum(couplings.map(([i, j, J]) => J * m[i] * m[j])));
}

/** Algorithm A, with the gradient of G taken by central differences. */
export function algorithmA(model, offset, { steps = 30, restarts = 5, stepSizes = [1, 6, 11] } = {}) {
  const r = (1 - model.alpha) / 2;
  const t = 1 - r;
  const bracket = bracketOf(model, offset);
  const log2cosh = (x) => Math.abs(x) + Math.log1p(Math.exp(-2 * Math.abs(x)));
  const G = (u) =>
    -(
      Math.log(bracket(u.map((x) => Math.tanh(t * x)))) + sum(u.map((x) => log2cosh(t * x) - t * log2cosh(x)))
    ) /
    (r * t);
  const runs = Array.from({ length: restarts * stepSizes.length }, (_, run) => {
    let u = start(model.fields.length, 16, run);
    for (let step = 0; step < steps; step++) {
      const from = u;
      u = from.map(
        (x, i) =>
          x -
          (stepSizes[run % stepSizes.length] * (G(from.with(i, x + 1e-5)) - G(from.with(i, x - 1e-5)))) /
            2e-5,
      );
    }
    return u;
  });
  return runs.reduce((best, u) => (G(u) < G(best) ? u : best)).map(Math.tanh);
}

/** Algorithm B: Eq. 9. */
export function algorithmB(model, offset, { steps = 90 } = {}) {
  const bracket = bracketOf(model, offset);
  const weight = (m) => bracket(m) ** (2 / (1 - model.alpha));
  let eta = start(model.fields.length, 17, 0);
  for (let step = 0; step < steps; step++) {
    const from = eta;
    eta = from.map((_, i) => {
      const [up, down] = [weight(from.with(i, 1)), weight(from.with(i, -1))];
      return (up - down) / (up + down);
    });
  }
  return eta;
}

/** The right-hand side of the Boltzmann mean-field equations. */
export function naiveMeanField({ fields, couplings, beta = 1 }, means) {
  const local = [...fields];
  for (const [i, j, value] of couplings) {
    local[i] += value * means[j];
    local[j] += value * means[i];
  }
  return local.map((field) => Math.tanh(beta * field));
}

/** Eqs. 3 and 4 for a product of these marginals, by summing over the states of a model with `cardinalities`. */
export function divergenceOf(model, marginals, index = model.alpha) {
  const [r, t] = [(1 - index) / 2, (1 + index) / 2];
  const { logZ, levels } = naive(model);
  const overlap = sum(
    levels.map(
      ({ values, probability }) => probability ** r * values.reduce((q, k, i) => q * marginals[i][k], 1) ** t,
    ),
  );
  return { D: (1 - overlap) / (r * t), G: (-logZ - Math.log(overlap) / r) / t };
}

export function softmax(logs) {
  const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
  return weights.map((weight) => weight / sum(weights));
}

function startOn({ cardinalities }, purpose) {
  const values = start(sum(cardinalities), purpose, 0);
  return cardinalities.map((states) => values.splice(0, states));
}

/** One run of Algorithm A on log odds. A spin's field is half of those, so the step is doubled. */
export function generalA(model, stepSize, steps) {
  let u = startOn(model, 16);
  for (let step = 0; step < steps; step++) {
    const from = u;
    const G = (i, k, shift) =>
      divergenceOf(model, from.with(i, from[i].with(k, from[i][k] + shift)).map(softmax)).G;
    u = from.map((logs, i) =>
      logs.map((log, k) => log - (2 * stepSize * (G(i, k, 1e-4) - G(i, k, -1e-4))) / 2e-4),
    );
  }
  return u.map(softmax);
}

/** Algorithm B: each state gets the weight at the mean energy, with its variable held there. */
export function generalB(model, steps) {
  const r = (1 - model.alpha) / 2;
  const [{ offset }, { states }] = [naive(model), statesOf(model)];
  let p = startOn(model, 17).map(softmax);
  for (let step = 0; step < steps; step++) {
    const from = p;
    const meanWith = (i, k) =>
      sum(
        states.map(({ state, E }) =>
          state.reduce((term, s, j) => term * (j === i ? Number(s === k) : from[j][s]), E),
        ),
      );
    p = from.map((each, i) => softmax(each.map((_, k) => Math.log(1 + r * (offset + meanWith(i, k))) / r)));
  }
  return p;
}
