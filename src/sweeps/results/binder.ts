import type { Statistics } from "../../math/summary.ts";

/** U = 1 − [⟨m⁴⟩] / (3·[⟨m²⟩]²), where [ ] averages over the samples. Null where there are too few. */
export type Binder = Pick<Statistics, "mean" | "se">;

/** A further column, whose variance gives the covariance of its two terms. */
export const BINDER_SUM = "m2+m4";

/** The error is the delta method's. */
export function binderOf(m2: Statistics, m4: Statistics, sum: Statistics): Binder {
  if (!m2.mean) return { mean: null, se: null };
  const byM4 = -1 / (3 * m2.mean ** 2);
  const mean = 1 + byM4 * m4.mean!;
  if (m2.se === null) return { mean, se: null };
  const byM2 = (-2 * byM4 * m4.mean!) / m2.mean;
  const twiceCovariance = sum.se! ** 2 - m2.se ** 2 - m4.se! ** 2;
  const variance = (byM2 * m2.se) ** 2 + (byM4 * m4.se!) ** 2 + byM2 * byM4 * twiceCovariance;
  return { mean, se: Math.sqrt(Math.max(variance, 0)) };
}
