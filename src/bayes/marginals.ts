// Each parameter's posterior.

import { pointOf } from "../manifolds/priors.ts";
import { tabled } from "../math/vectors.ts";
import { chartPointAt, type Posterior, type Quadrature } from "./quadrature.ts";

export interface Marginal {
  /** Null if its tails are too heavy for one. */
  mean: number | null;
  sd: number | null;
  median: number;
  /** With 2.5% beyond each end. */
  interval: [number, number];
  /** `[value, density]`, over all but 0.1% at each end. */
  density: [number, number][];
}

const BINS = 60;

/** A moment with more than this on the outermost nodes is taken not to exist. */
const MAX_TAIL = 1e-4;

export function marginalsOf(posterior: Posterior, { step, nodes, shifts, squares }: Quadrature): Marginal[] {
  const pointAt = (t: number[]) => pointOf(posterior.family, chartPointAt(posterior, t));
  const origin = posterior.mode.at.map(() => 0);
  const heavy = nodes.filter(({ weight }) => weight > 1e-10);
  return pointAt(origin).map((centre, a) => {
    // Each node's weight is spread over its cell, along the axis that moves this parameter most.
    const moves = origin.map((_, axis) => Math.abs(pointAt(origin.with(axis, step))[a] - centre));
    const axis = moves.indexOf(Math.max(...moves));
    const cells = heavy.map(({ t, weight }) => {
      const [from, to] = [-0.5, 0.5].map((side) => pointAt(t.with(axis, t[axis] + side * step))[a]);
      return { low: Math.min(from, to), high: Math.max(from, to), weight };
    });
    const below = (value: number) =>
      cells.reduce(
        (sum, { low, high, weight }) =>
          value <= low ? sum : sum + (value >= high ? weight : (weight * (value - low)) / (high - low)),
        0,
      );
    const ends = Float64Array.from(cells.flatMap(({ low, high }) => [low, high])).sort();
    function quantile(share: number): number {
      let [first, last] = [0, ends.length - 1];
      while (last - first > 1) {
        const middle = (first + last) >> 1;
        [first, last] = below(ends[middle]) < share ? [middle, last] : [first, middle];
      }
      const [before, after] = [below(ends[first]), below(ends[last])];
      return ends[first] + ((ends[last] - ends[first]) * (share - before)) / (after - before || 1);
    }
    const [from, to] = [quantile(0.001), quantile(0.999)];
    const width = (to - from) / BINS;
    const shares = tabled(BINS + 1, (k) => below(from + k * width));
    const [shift, square] = [shifts[a], squares[a]];
    return {
      mean: shift.tail < MAX_TAIL ? centre + shift.mean : null,
      sd: square.tail < MAX_TAIL ? Math.sqrt(square.mean - shift.mean ** 2) : null,
      median: quantile(0.5),
      interval: [quantile(0.025), quantile(0.975)],
      density: tabled(BINS, (k) => [from + (k + 0.5) * width, (shares[k + 1] - shares[k]) / width]),
    };
  });
}
