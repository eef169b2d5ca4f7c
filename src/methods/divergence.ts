// The α-divergence, one state at a time.

/** (e^(t·x) − 1)/t. */
export const expm1Over = (x: number, t: number): number => (t === 0 ? x : Math.expm1(t * x) / t);

/** One state's (r·p + t·q − p^r·q^t)/(r·t), which is never negative, in a form that holds up to r = 0 and t = 0. */
export function divergenceTerm(logP: number, logQ: number, r: number, t: number): number {
  if (logQ > logP) return divergenceTerm(logQ, logP, t, r);
  if (logP === -Infinity) return 0;
  if (logQ === -Infinity) return t > 0 ? Math.exp(logP) / t : Infinity;
  const gap = logQ - logP;
  // Where p^r·q^t dwarfs p, going through their ratio would overflow.
  if (t * gap > 40) return -Math.exp(logP + t * gap) / (r * t);
  if (t < 0.5) return (Math.exp(logP) * (Math.expm1(gap) - expm1Over(gap, t))) / r;
  // The same identity with the two sides exchanged, and the larger weight still outside.
  const mixed = r * gap < -40 ? Math.exp(t * gap) / r : Math.exp(gap) * expm1Over(-gap, r);
  return (Math.exp(logP) * (-Math.expm1(gap) - mixed)) / t;
}
