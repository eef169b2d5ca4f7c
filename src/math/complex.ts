export type Complex = readonly [re: number, im: number];

export const times = ([a, b]: Complex, [c, d]: Complex): Complex => [a * c - b * d, a * d + b * c];

export const over = (z: Complex, [c, d]: Complex): Complex =>
  times(z, [c / (c * c + d * d), -d / (c * c + d * d)]);

/** z − log(1 + z), without the cancellation near zero. */
export function log1pGap([re, im]: Complex): Complex {
  if (Math.hypot(re, im) > 0.25) return [re - Math.log(Math.hypot(1 + re, im)), im - Math.atan2(im, 1 + re)];
  let sum: Complex = [0, 0];
  for (let k = 28; k >= 2; k--) sum = times([1 / k + sum[0], sum[1]], [-re, -im]);
  return times(sum, [-re, -im]);
}
