/** B_2k/(2k(2k − 1)): the coefficients of Stirling's series. */
const SERIES = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360];

/** log[Γ(s + 1)·(e/s)^s] and its derivative, for s > 0. Taken from log Γ, both would cancel away at large s. */
export function stirling(s: number): { value: number; slope: number } {
  if (s < 15) {
    const { value, slope } = stirling(s + 1);
    const growth = Math.log1p(1 / s);
    return { value: value + s * growth - 1, slope: slope + growth - 1 / (s + 1) };
  }
  let [value, slope] = [Math.log(2 * Math.PI * s) / 2, 1 / (2 * s)];
  SERIES.forEach((coefficient, k) => {
    value += coefficient / s ** (2 * k + 1);
    slope -= ((2 * k + 1) * coefficient) / s ** (2 * k + 2);
  });
  return { value, slope };
}
