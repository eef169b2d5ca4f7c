// A curved exponential family: an embedding θ(u), with coordinates z that have no bounds.

import { Jet } from "../math/jet.ts";
import type { Ambient } from "./ambient.ts";
import { Frame, orthonormal, type Embedding } from "./frame.ts";

export interface Chart {
  /** u(z). */
  at(z: Jet[]): Jet[];
  /** z(u), which is not finite outside the domain. */
  of(u: readonly number[]): number[];
  /** For messages. */
  domain: string;
}

export interface Family {
  parameters: string[];
  ambient: Ambient;
  theta: Embedding;
  chart: Chart;
  /** θ(z). Going through u would lose a probability that is within rounding of 1. */
  thetaInChart: Embedding;
  /** Some u well inside the domain. */
  start: number[];
  /** Why the α-parallel prior gives no estimate for rows with these means of F, where that is known exactly. */
  objection?(means: number[], rows: number, alpha: number): string | undefined;
}

export const frameIn = ({ ambient, thetaInChart }: Family, z: readonly number[]): Frame | undefined =>
  Frame.at(ambient, thetaInChart, z);

export const pointOf = ({ chart }: Family, z: readonly number[]): number[] =>
  chart.at(Jet.variables(z)).map(({ value }) => value);

export const logJacobian = ({ chart }: Family, z: number[]): number =>
  orthonormal(chart.at(Jet.variables(z)).map(({ first }) => first)).logVolume;

export type Bounds = readonly (readonly [number, number])[];

/** The chart of a product of open intervals. */
function boxChart(parameters: string[], bounds: Bounds): Chart {
  return {
    at: (z) =>
      bounds.map(([low, high], a) => {
        if (low === -Infinity) return high === Infinity ? z[a] : z[a].neg().exp().neg().add(high);
        return (high === Infinity ? z[a].exp() : z[a].logistic().mul(high - low)).add(low);
      }),
    of: (u) =>
      bounds.map(([low, high], a) => {
        if (low === -Infinity && high === Infinity) return u[a];
        return (
          (low === -Infinity ? 0 : Math.log(u[a] - low)) - (high === Infinity ? 0 : Math.log(high - u[a]))
        );
      }),
    domain: bounds
      .map(([low, high], a) =>
        [low, parameters[a], high].filter((each) => each !== Infinity && each !== -Infinity).join(" < "),
      )
      .filter((text) => text.includes(" < "))
      .join(" and "),
  };
}

/** A family over a box, which by default is all of space. */
export function boxed(
  parameters: string[],
  ambient: Ambient,
  theta: Embedding,
  bounds?: Bounds,
  start?: readonly number[],
): Family {
  const box = bounds ?? parameters.map(() => [-Infinity, Infinity] as const);
  const chart = boxChart(parameters, box);
  const middle = box.map(([low, high]) =>
    low === -Infinity ? Math.min(high - 1, 0) : high === Infinity ? low + 1 : (low + high) / 2,
  );
  return {
    parameters,
    ambient,
    theta,
    chart,
    thetaInChart: (z) => theta(chart.at(z)),
    start: [...(start ?? middle)],
  };
}
