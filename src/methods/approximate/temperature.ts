// A large model behaves like a Boltzmann one at β = ⟨1/B⟩. Twin of shaders/approximate/temperature.wgsl.

import { varianceOf } from "../../models/graph.ts";
import type { Problem } from "./problem.ts";

/** Belief propagation has converged when no value moves by more than this share of the largest. */
export const SETTLED = 1e-6;

/**
 * The β that would hold if the mean energy went on rising in proportion to β, from `energy` at `beta`. Above α = 1 there
 * may be none, and then this is not a positive number.
 */
export function nextBeta(r: number, base: number, beta: number, energy: number): number {
  const response = Math.max(energy / beta, 0);
  // ⟨1/B⟩ exceeds 1/⟨B⟩ by this factor, since the energy fluctuates.
  const y = r * beta * beta * response;
  const excess = 1 + (r * y) / (1 + y);
  const root = Math.sqrt(base * base + 4 * r * response * excess);
  return base > 0 ? (2 * excess) / (base + root) : (root - base) / (2 * r * response);
}

export const firstBeta = ({ graph, r, base }: Problem): number =>
  r < 0 ? 1 / base : nextBeta(r, base, 1, varianceOf(graph));

export const isTemperature = (beta: number): boolean => beta > 0 && beta < Infinity;
