// What a sweep should report, from the naive sum over each of its samples.

import { draw } from "alphafield";
import { expect } from "vitest";
import { expectClose } from "./backends.ts";
import { naive } from "./naive.ts";
import { statisticsOf } from "./oracle.ts";

export const OBSERVABLES = "logZ energy groundEnergy energyVariance offset m absM m2 m4 qEA q2".split(" ");

export const drawAll = (spec) => Array.from({ length: spec.samples }, (_, sample) => draw(spec, { sample }));

/** Undefined if the model has no distribution. */
export function observablesOf({ q, ...model }) {
  const found = naive(q === undefined ? model : { ...model, alpha: 2 * q - 1 });
  if (!found) return undefined;
  const { mean, marginals, energy } = found;
  const variables = marginals.map((_, i) => i);
  const n = variables.length;
  const x = (state, i) => (state[i] === marginals[i].length - 1 ? 1 : -1 / (marginals[i].length - 1));
  const sum = (term) => variables.reduce((total, i) => total + term(i), 0);
  const m = ({ state }) => sum((i) => x(state, i)) / n;
  return {
    logZ: found.logZ,
    energy: energy.mean,
    groundEnergy: energy.min,
    energyVariance: energy.variance,
    offset: found.offset,
    m: mean(m),
    absM: mean((each) => Math.abs(m(each))),
    m2: mean((each) => m(each) ** 2),
    m4: mean((each) => m(each) ** 4),
    qEA: sum((i) => mean(({ state }) => x(state, i)) ** 2) / n,
    q2: sum((i) => sum((j) => mean(({ state }) => x(state, i) * x(state, j)) ** 2)) / n ** 2,
  };
}

export function expectStatistics(actual, values, tolerance) {
  const expected = statisticsOf(values);
  expect(actual.count).toBe(expected.count);
  const scale = Math.max(1, Math.abs(expected.mean));
  for (const key of ["mean", "sd", "se", "median"])
    expectClose(actual[key], expected[key], tolerance * scale);
}

export function expectObservables(cell, models, tolerance) {
  const valid = models.map(observablesOf).filter(Boolean);
  expect(cell.invalid).toBe(models.length - valid.length);
  expect(Object.keys(cell.observables).length).toBeGreaterThan(0);
  for (const [name, found] of Object.entries(cell.observables))
    expectStatistics(
      found,
      valid.map((each) => each[name]),
      tolerance,
    );
}
