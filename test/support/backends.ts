import { describe, expect, inject } from "vitest";

export function onGpu(name, suite) {
  describe.skipIf(!inject("hasGpu"))(`${name} on the gpu`, () => {
    suite("gpu", 1e-5);
  });
}

/** Runs one suite on each backend, with the accuracy that the backend promises. */
export function onBothBackends(name, suite) {
  describe(`${name} on the cpu`, () => {
    suite("cpu", 1e-10);
  });
  onGpu(name, suite);
}

export function expectClose(actual, expected, tolerance) {
  const [found, wanted] = [actual, expected].map((each) => (typeof each === "number" ? [each] : [...each]));
  expect(found).toHaveLength(wanted.length);
  expect(found.every(Number.isFinite), `${found.join()} must be finite`).toBe(true);
  const error = Math.max(0, ...wanted.map((value, i) => Math.abs(found[i] - value)));
  expect(error, `${found.join()} against ${wanted.join()}`).toBeLessThanOrEqual(tolerance);
}

/** Means are compared absolutely, and the rest relative to their size where that is above 1. */
export function expectSolution(solution, { means, logZ, offset, energy }, tolerance) {
  const scale = Math.max(1, Math.abs(energy.min), Math.abs(energy.max));
  expectClose(solution.means, means, tolerance);
  expectClose(solution.logZ, logZ, tolerance * Math.max(1, Math.abs(logZ)));
  expectClose(solution.energy.mean, energy.mean, tolerance * scale);
  expectClose(solution.offset, offset, tolerance * Math.max(1, Math.abs(offset)));
  expectClose([solution.energy.min, solution.energy.max], [energy.min, energy.max], tolerance * scale);
}

/** The paper's Err. */
export function errOf(means, truth) {
  const total = (of) => truth.reduce((sum, mean, i) => sum + Math.abs(of(mean, i)), 0);
  return total((mean, i) => mean - means[i]) / total((mean) => mean);
}
