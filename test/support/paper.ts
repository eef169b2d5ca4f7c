// The paper's algorithms, written straight from its equations with no care for speed or limits.

import { fillStart } from "../../src/math/random.ts";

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
export function algorithmA(model, offset) {
  const r = (1 - model.alpha) / 2;
  const t = 1 - r;
  const bracket = bracketOf(model, offset);
  const log2cosh = (x) => Math.abs(x) + Math.log1p(Math.exp(-2 * Math.abs(x)));
  const G = (u) =>
    -(
      Math.log(bracket(u.map((x) => Math.tanh(t * x)))) + sum(u.map((x) => log2cosh(t * x) - t * log2cosh(x)))
    ) /
    (r * t);
  const runs = Array.from({ length: 15 }, (_, run) => {
    let u = start(model.fields.length, 16, run);
    for (let step = 0; step < 30; step++) {
      const from = u;
      u = from.map(
        (x, i) => x - ([1, 6, 11][run % 3] * (G(from.with(i, x + 1e-5)) - G(from.with(i, x - 1e-5)))) / 2e-5,
      );
    }
    return u;
  });
  return runs.reduce((best, u) => (G(u) < G(best) ? u : best)).map(Math.tanh);
}

/** Algorithm B: Eq. 9. */
export function algorithmB(model, offset) {
  const bracket = bracketOf(model, offset);
  const weight = (m) => bracket(m) ** (2 / (1 - model.alpha));
  let eta = start(model.fields.length, 17, 0);
  for (let step = 0; step < 90; step++) {
    const from = eta;
    eta = from.map((_, i) => {
      const [up, down] = [weight(from.with(i, 1)), weight(from.with(i, -1))];
      return (up - down) / (up + down);
    });
  }
  return eta;
}

/** The right-hand side of the Boltzmann mean-field equations. */
export function naiveMeanField({ fields, couplings }, means) {
  const local = [...fields];
  for (const [i, j, value] of couplings) {
    local[i] += value * means[j];
    local[j] += value * means[i];
  }
  return local.map(Math.tanh);
}
