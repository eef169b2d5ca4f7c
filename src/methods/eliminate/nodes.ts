// A power as a mixture of exponentials: (1 + x/s)₊^s = Re Σ c·e^(βx) for x ≤ 0, with s = 1/r.
//
// Both rules are the trapezoid rule on ∫ exp(s(β − 1 − log β))·e^(βx) dβ/β: for α < 1 up a contour through the saddle
// point (Hankel's integral for 1/Γ), and for α > 1 along the positive axis (Euler's integral for Γ).

import { log1pGap, over, times, type Complex } from "../../math/complex.ts";
import { stirling } from "../../math/stirling.ts";

export interface Node {
  beta: Complex;
  /** c is `factor`·e^logSize. */
  factor: Complex;
  logSize: number;
  /** Multiplying c by this gives the rule for w·log w. */
  logWeight: Complex;
  /** −c′/c. By parts, multiplying c by this gives the rule for x·w. */
  energy: Complex;
}

export const boltzmannNode = (beta: number): Node => ({
  beta: [beta, 0],
  factor: [1, 0],
  logSize: 0,
  logWeight: [0, 0],
  energy: [0, 0],
});

/** The contour β(y) = 1 + shift + iy − bend·y²/(1 + shift). Near α = 1 the shift is tiny, and must be kept apart from the 1. */
export interface Contour {
  s: number;
  shift: number;
  bend: number;
}

/** The node at height y, for a step of 1. */
export function contourNode({ s, shift, bend }: Contour, y: number): Node {
  const { value, slope } = stirling(s);
  const delta: Complex = [shift - (bend * y * y) / (1 + shift), y];
  const beta: Complex = [1 + delta[0], y];
  const gap = log1pGap(delta);
  const turn = times([Math.cos(s * gap[1]), Math.sin(s * gap[1])], [1, (2 * bend * y) / (1 + shift)]);
  return {
    beta,
    factor: over(turn, beta),
    logSize: value + s * gap[0] - Math.log(y === 0 ? 2 * Math.PI : Math.PI),
    logWeight: [s * (slope - delta[0] + gap[0]), s * (gap[1] - y)],
    energy: over([1 - s * delta[0], -s * y], beta),
  };
}

/** e^v − 1 − v. */
const excess = (v: number) => (Math.abs(v) < 0.2 ? log1pGap([Math.expm1(v), 0])[0] : Math.expm1(v) - v);

/** The v on one side of zero beyond which exp(−a·excess(v)) no longer counts. */
function edge(a: number, side: number): number {
  let v = side * Math.min(Math.sqrt(2 / a), 1);
  while (a * excess(v) < 36) v *= 1.05;
  return v;
}

/**
 * Real nodes for α > 1 from hot to cold, good for brackets from 1 up to e^logRange. They are a step d apart in log β, until
 * e^(βx) is near 1 for every state. From there the steps grow exponentially, which shortens a long tail to a few nodes.
 */
function realNodes(a: number, logRange: number, d: number): Node[] {
  const { value, slope } = stirling(a);
  const nodes: Node[] = [];
  const [first, end, knee] = [edge(a, 1), edge(a, -1) - logRange, -logRange - Math.log1p(a) - 1];
  for (let t = first + Math.exp(knee - first); ; t -= d) {
    const stretch = Math.exp(knee - t);
    const v = t - stretch;
    nodes.push({
      // A smaller β changes no weight, and could underflow.
      ...boltzmannNode(Math.exp(Math.max(v, knee - 80))),
      logSize: Math.log(a * d) + Math.log1p(stretch) - value - a * excess(v),
      logWeight: [1 - a * (slope - v), 0],
    });
    if (v < end) return nodes.reverse();
  }
}

/** The largest relative error in the weight, over a spread of brackets that falls differently between the nodes. */
function worstError(nodes: Node[], a: number, logRange: number): number {
  let worst = 0;
  for (let k = 0; k <= 23; k++) {
    const logBracket = logRange * (k / 23) ** 2;
    const x = -a * Math.expm1(logBracket);
    const ratio = nodes.reduce(
      (sum, { beta, logSize }) => sum + Math.exp(logSize + beta[0] * x + a * logBracket),
      0,
    );
    // The test's own rounding grows with the size of the logarithms.
    worst = Math.max(worst, Math.abs(ratio - 1) - 1e-14 * a * logBracket);
  }
  return worst;
}

/** The rule for α > 1, with a = −1/r. Every c is positive, so its `error` in one weight bounds that in any sum. */
export function eulerRule(a: number, logRange: number): { nodes: Node[]; error: number } {
  for (let d = 0.7 / Math.sqrt(a + 8), halvings = 0; ; d /= 2, halvings++) {
    const nodes = realNodes(a, logRange, d);
    const error = worstError(nodes, a, logRange);
    if (error < 1e-11 || halvings === 3) return { nodes, error };
  }
}
