// Chooses the bins for a density of states, and the integer model whose states are counted into them.

import { extentOf, mapEntries, spreadOf, type FactorModel } from "../../models/factor-model.ts";
import { firstAllowed, spacingOf } from "../../models/spacing.ts";
import { TIE, type Extremes } from "../exact.ts";
import { FINEST_SHIFT, type Bins } from "./factors.ts";

/** A level of a grid, or a bin from `from` up to but not including `to`. Energies are of H = −E. */
export type DensityEntry = { energy: number; count: number } | { from: number; to: number; count: number };

export interface Binning {
  /** Rises with H. */
  heights: FactorModel;
  bins: Bins;
  /** From the count in each bin. */
  describe(counts: number[]): DensityEntry[];
}

const MAX_LEVELS = 2 ** 20;

/** A histogram has between half this many bins and all of them. */
const HISTOGRAM_BINS = 200;

/** Extremes that a GPU has checked can be this share of the terms' sizes short. */
const MARGIN = 1e-5;

export function binningOf(model: FactorModel, { min, max }: Extremes): Binning {
  const { centre: centreOfE, magnitude } = extentOf(model);
  const centre = -centreOfE;
  const reference = model.factors.reduce((sum, { table }) => sum - firstAllowed(table), -model.constant);
  const margin = MARGIN * magnitude + 4 * Number.EPSILON * Math.abs(centre);
  const [low, high] = [min - margin, max + margin];

  const step = spacingOf(model, Math.max((high - low) / MAX_LEVELS, magnitude / 2 ** 28));
  if (step) {
    const first = Math.floor((low - reference) / step);
    const levelAt = (bin: number) => reference + (first + bin) * step;
    return {
      heights: mapEntries(model, ({ table }) => {
        const origin = firstAllowed(table);
        return (energy) => Math.round((origin - energy) / step) * 2 ** FINEST_SHIFT;
      }),
      bins: {
        origin: first * 2 ** FINEST_SHIFT,
        shift: FINEST_SHIFT,
        count: Math.ceil((high - reference) / step) - first + 1,
      },
      describe: (counts) =>
        counts.flatMap((count, bin) => (count > 0 ? [{ energy: levelAt(bin), count }] : [])),
    };
  }

  const unit = 2 ** (Math.ceil(Math.log2(magnitude)) - 50);
  const width = 2 ** Math.ceil(Math.log2((high - low) / HISTOGRAM_BINS));
  const start = width * Math.floor(low / width);
  return {
    heights: mapEntries(model, ({ table }) => {
      const { mean } = spreadOf(table);
      return (energy) => Math.round((mean - energy) / unit);
    }),
    bins: {
      // A state on an edge, as a QUBO's zero always is, belongs above it however it was rounded.
      origin: Math.round((start - centre - TIE * magnitude) / unit),
      shift: Math.log2(width / unit),
      count: Math.ceil((high - start) / width),
    },
    describe: (counts) =>
      counts
        .map((count, bin) => ({ from: start + bin * width, to: start + (bin + 1) * width, count }))
        .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1),
  };
}
