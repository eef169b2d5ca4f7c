// Posteriors by brute force: the midpoint rule on a uniform grid over a box, with nothing from the library.

import { sum, upTo } from "./pairs.ts";

/**
 * For independent spins whose fields are `fieldsAt(u)`, one for each parameter, and whose rows have these means.
 * The prior is α-parallel unless `logPrior` is given: the volume |∂h/∂u| times Π (1 − m²)^((1 − α)/2).
 */
export function bruteForce({ fieldsAt, box, cells, means, rows, connection = 0, logPrior }) {
  const widths = box.map(([low, high]) => (high - low) / cells);
  const volumeAt = (u) => {
    const [p, q] = u.map((each, a) => {
      const [up, down] = [1e-6, -1e-6].map((step) => fieldsAt(u.with(a, each + step)));
      return up.map((h, i) => (h - down[i]) / 2e-6);
    });
    return Math.abs(q ? p[0] * q[1] - p[1] * q[0] : p[0]);
  };
  const logCosh = (h) => Math.abs(h) + Math.log1p(Math.exp(-2 * Math.abs(h)));
  const points = upTo(cells ** box.length).map((k) => {
    const index = box.map((_, a) => Math.floor(k / cells ** a) % cells);
    const u = index.map((each, a) => box[a][0] + (each + 0.5) * widths[a]);
    const h = fieldsAt(u);
    const prior = logPrior?.(u) ?? Math.log(volumeAt(u)) - (1 - connection) * sum(h.map(logCosh));
    return { index, u, h, log: prior + rows * sum(h.map((each, i) => each * means[i] - logCosh(each))) };
  });
  const top = points.reduce((most, { log }) => Math.max(most, log), -Infinity);
  const kept = points.filter(({ log }) => log > top - 50);
  const total = sum(kept.map(({ log }) => Math.exp(log - top)));
  const average = (valueAt) => sum(kept.map((point) => Math.exp(point.log - top) * valueAt(point))) / total;
  return {
    means: means.map((_, i) => average(({ h }) => Math.tanh(h[i]))),
    allUp: average(({ h }) => h.reduce((product, each) => (product * (1 + Math.tanh(each))) / 2, 1)),
    posterior: box.map(([low], a) => {
      const mean = average(({ u }) => u[a]);
      const below = (value) =>
        average(({ index }) => Math.min(Math.max((value - low) / widths[a] - index[a], 0), 1));
      return { mean, sd: Math.sqrt(average(({ u }) => (u[a] - mean) ** 2)), below };
    }),
  };
}
