// Each parameter's posterior.

import { pointOf, type Family } from "../manifolds/family.ts";
import { tabled } from "../math/vectors.ts";
import { chartPointAt, type Grid } from "./grid.ts";
import type { Posterior } from "./posterior.ts";
import { exists, type Quadrature } from "./quadrature.ts";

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

/** A parameter's values from half a step before a node to half a step after. The weight across it is a parabola in t. */
interface Cell {
  low: number;
  middle: number;
  high: number;
  weight: number;
  slope: number;
  bend: number;
}

/** Along the axis that moves the parameter most. */
function cellsOf(family: Family, { peak, step, half, nodes }: Grid, a: number): Cell[] {
  const valueAt = (index: number[]) => pointOf(family, chartPointAt(peak, index, step))[a];
  const origin = peak.at.map(() => 0);
  const moves = origin.map((_, axis) => Math.abs(valueAt(origin.with(axis, 1)) - valueAt(origin)));
  const axis = moves.indexOf(Math.max(...moves));
  const heavy = nodes.filter(({ weight }) => weight > 1e-10);
  // Neighbours along that axis have neighbouring keys.
  const keys = heavy.map(
    ({ index }) =>
      index.reduce((key, k, b) => (b === axis ? key : (key + k) * 2 * (half + 1)), 0) + index[axis],
  );
  const weights = new Map(keys.map((key, k) => [key, heavy[k].weight]));
  const edge = (index: number[], side: number) => valueAt(index.with(axis, index[axis] + side / 2));
  const ends = new Map(keys.map((key, k) => [key, edge(heavy[k].index, 1)]));
  return heavy.map(({ index, u, weight }, k) => {
    const [from, to] = [ends.get(keys[k] - 1) ?? edge(index, -1), ends.get(keys[k])!];
    const [before, after] = [weights.get(keys[k] - 1) ?? 0, weights.get(keys[k] + 1) ?? 0];
    const slope = (Math.sign(to - from) * (after - before)) / 2;
    const bend = (after + before) / 2 - weight;
    return { low: Math.min(from, to), middle: u[a], high: Math.max(from, to), weight, slope, bend };
  });
}

function weightBelow({ low, middle, high, weight, slope, bend }: Cell, value: number): number {
  if (value <= low) return 0;
  if (value >= high) return weight + bend / 12;
  // The ratio of linear functions that takes the three values to −½, 0 and ½.
  const [left, right] = [(value - low) * (high - middle), (high - value) * (middle - low)];
  const t = (left - right) / (left + right) / 2 || 0;
  return weight * (t + 1 / 2) + (slope * (t * t - 1 / 4)) / 2 + (bend * (t * t * t + 1 / 8)) / 3;
}

export function marginalsOf(
  { family, peaks }: Posterior,
  { grids, shifts, squares }: Quadrature,
): Marginal[] {
  return pointOf(family, peaks[0].at).map((centre, a) => {
    const cells = grids.flatMap((grid) => cellsOf(family, grid, a));
    const below = (value: number, among = cells) =>
      among.reduce((sum, cell) => sum + weightBelow(cell, value), 0);
    const ends = Float64Array.from(cells.flatMap(({ low, high }) => [low, high])).sort();
    /** Bisects the cells' ends, which may have any scale, and then the gap between two. */
    function quantile(share: number): number {
      const valueAt = (rank: number) => {
        const whole = Math.floor(rank);
        return ends[whole] + (rank - whole) * (ends[whole + 1] - ends[whole]);
      };
      let [first, last, open, wanted] = [0, ends.length - 1, cells, share];
      while (last - first > 1e-6) {
        const rank = (first + last) / 2;
        [first, last] = below(valueAt(rank), open) < wanted ? [rank, last] : [first, rank];
        const [from, to] = [valueAt(first), valueAt(last)];
        wanted -= below(
          Infinity,
          open.filter(({ high }) => high <= from),
        );
        open = open.filter(({ low, high }) => high > from && !(low >= to));
      }
      return valueAt(first);
    }
    const [from, to] = [quantile(0.001), quantile(0.999)];
    const width = (to - from) / BINS;
    const shares = tabled(BINS + 1, (k) => below(from + k * width));
    const [shift, square] = [shifts[a], squares[a]];
    return {
      mean: exists(shift) ? centre + shift.mean : null,
      sd: exists(square) ? Math.sqrt(square.mean - shift.mean ** 2) : null,
      median: quantile(0.5),
      interval: [quantile(0.025), quantile(0.975)],
      density: tabled(BINS, (k) => [
        from + (k + 0.5) * width,
        Math.max(shares[k + 1] - shares[k], 0) / width,
      ]),
    };
  });
}
