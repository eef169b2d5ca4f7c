import { InputError } from "../errors.ts";
import { centred } from "../methods/sweep/score.ts";
import type { AnySolution } from "./solution.ts";

export interface Comparison {
  method: AnySolution["method"];
  /** The paper's Err = Σ|η − estimate| / Σ|η|. If the true means all vanish it is the mean of |η − estimate|, and is `absolute`. */
  error: number;
  absolute: boolean;
  /** `[η, estimate]`, for each variable if all have two states, and otherwise for each state. */
  means: [number, number][];
}

/** True means smaller than this are rounding, on each backend. */
const ROUNDING = { cpu: 1e-9, gpu: 1e-5 };

/** As a sweep counts them: a state is 1, and each of the k − 1 others is −1/(k − 1). */
function meansOf({ marginals }: AnySolution): number[] {
  if (marginals.every(({ length }) => length === 2)) return marginals.map(([down, up]) => up - down);
  return marginals.flatMap((chances) => chances.map((chance) => centred(chance, chances.length)));
}

/** Scores one solution of a model against another that is taken for the truth. */
export function compare(truth: AnySolution, estimate: AnySolution): Comparison {
  const [wanted, found] = [meansOf(truth), meansOf(estimate)];
  if (wanted.length !== found.length) throw new InputError("the two solutions are of different models");
  const size = wanted.reduce((sum, mean) => sum + Math.abs(mean), 0);
  const absolute = size <= ROUNDING[truth.backend] * wanted.length;
  const distance = wanted.reduce((sum, mean, i) => sum + Math.abs(mean - found[i]), 0);
  return {
    method: estimate.method,
    error: distance / (absolute ? wanted.length : size),
    absolute,
    means: wanted.map((mean, i) => [mean, found[i]]),
  };
}
