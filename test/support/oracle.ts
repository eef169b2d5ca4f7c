// An independent solver: every energy and bracket in exact integer arithmetic, and one logarithm a state.

const SCALE = 2 ** 300;
const ONE = BigInt(SCALE);
const exact = (value) => BigInt(Math.round(value * SCALE));
const float = (value) => Number(value) / SCALE;
const times = (a, b) => (a * b) / ONE;

function allEnergies({ fields, couplings = [], constant = 0 }) {
  const n = fields.length;
  const neighbours = fields.map(() => []);
  for (const [i, j, value] of couplings) neighbours[Math.max(i, j)].push([Math.min(i, j), exact(value)]);
  let energies = [exact(constant)];
  for (let i = 0; i < n; i++) {
    const field = exact(fields[i]);
    const local = energies.map((_, state) =>
      neighbours[i].reduce((sum, [j, value]) => ((state >> j) & 1 ? sum + value : sum - value), field),
    );
    energies = [
      ...energies.map((e, state) => e - local[state]),
      ...energies.map((e, state) => e + local[state]),
    ];
  }
  return energies;
}

const least = (values) => values.reduce((a, b) => (b < a ? b : a));
const greatest = (values) => values.reduce((a, b) => (b > a ? b : a));

function logRatio(a, b) {
  if (a <= 0n) return -Infinity;
  return 2n * a > b ? Math.log1p(float(a - b) / float(b)) : Math.log(float(a) / float(b));
}

/** All values of E, from the highest down. */
export const spectrum = (model) =>
  allEnergies(model)
    .map(float)
    .toSorted((a, b) => b - a);

/** The exact solution, or undefined if the model is invalid. */
export function oracle(model) {
  const { alpha = 1, beta = 1, floor, fields } = model;
  const r = (1 - alpha) / 2;
  const energies = allEnergies(model);
  const scaled = energies.map((energy) => times(exact(beta), energy));
  const lift = floor === undefined || r === 0 ? 0n : ((exact(floor) - ONE) * ONE) / exact(r);
  const offset =
    floor === undefined ? exact(model.offset ?? 0) : lift - (r < 0 ? greatest(scaled) : least(scaled));

  const highest = greatest(scaled);
  const bracketOf = (energy) => ONE + times(exact(r), energy + offset);
  const top = bracketOf(highest);
  if (top <= 0n) return undefined;
  const peak = r === 0 ? float(highest + offset) : logRatio(top, ONE) / r;
  const logWeights = scaled.map((energy) =>
    r === 0 ? float(energy - highest) : logRatio(bracketOf(energy), top) / r,
  );

  let total = 0;
  let meanE = 0;
  const moments = fields.map(() => 0);
  logWeights.forEach((logWeight, state) => {
    const w = Math.exp(logWeight);
    total += w;
    meanE += w * float(energies[state]);
    for (let i = 0; i < moments.length; i++) moments[i] += (state >> i) & 1 ? w : -w;
  });
  return {
    offset: float(offset),
    logZ: peak + Math.log(total),
    means: moments.map((moment) => moment / total),
    energy: { min: -float(greatest(energies)), max: -float(least(energies)), mean: -meanE / total },
  };
}

/** Statistics by their definitions. */
export function statisticsOf(values) {
  const count = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / count;
  const sd = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (count - 1));
  const sorted = values.toSorted((a, b) => a - b);
  const median = (sorted[Math.floor((count - 1) / 2)] + sorted[Math.floor(count / 2)]) / 2;
  return { mean, sd, se: sd / Math.sqrt(count), median, count };
}
