/** A seeded generator of uniform numbers, unrelated to the product's. */
export function generator(seed) {
  let state = (seed * 7919 + 12345) % 2147483647;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

/** A dense model whose terms float32 cannot hold. */
export function glass(n, seed, { scale = 1, mu = 0, field = 1 } = {}) {
  const uniform = generator(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const fields = Array.from({ length: n }, () => field * normal());
  const couplings = [];
  for (let i = 0; i < n; i++) for (let j = i + 1; j < n; j++) couplings.push([i, j, mu + scale * normal()]);
  return { fields, couplings };
}

/** The model with each term rounded to a whole number and then taken times `step`, which makes for ties. */
export const multiples = ({ fields, couplings }, step, scale = 2) => ({
  fields: fields.map((h) => step * Math.round(scale * h)),
  couplings: couplings.map(([i, j, J]) => [i, j, step * Math.round(scale * J)]),
});

/** Every pair coupled alike, which makes for many ties. */
export function uniformModel(n, coupling, field = 0) {
  const { couplings } = glass(n, 0, { scale: 0, mu: coupling });
  return { fields: Array.from({ length: n }, () => field), couplings };
}

/** The exact solution of `uniformModel`, from a sum over the number of up spins. */
export function binomialSolution(n, coupling, field, { alpha, offset }) {
  const r = (1 - alpha) / 2;
  let ways = 1;
  const levels = Array.from({ length: n + 1 }, (_, up) => {
    const total = 2 * up - n;
    const energy = (coupling * (total * total - n)) / 2 + field * total;
    const weight = r === 0 ? Math.exp(energy + offset) : Math.max(1 + r * (energy + offset), 0) ** (1 / r);
    if (up > 0) ways = (ways * (n - up + 1)) / up;
    return { total, energy, mass: ways * weight };
  });
  const sum = (of) => levels.reduce((total, level) => total + level.mass * of(level), 0);
  const z = sum(() => 1);
  const energies = levels.map(({ energy }) => -energy);
  return {
    offset,
    logZ: Math.log(z),
    means: Array.from({ length: n }, () => sum(({ total }) => total) / n / z),
    energy: {
      min: Math.min(...energies),
      max: Math.max(...energies),
      mean: -sum(({ energy }) => energy) / z,
    },
  };
}

/** A chain with a field on every spin, and its Boltzmann means and logZ by transfer matrices. */
export function solvedChain(n, seed) {
  const { fields, couplings: dense } = glass(n, seed, { scale: 0.6, field: 0.4 });
  const couplings = dense.filter(([i, j]) => j === i + 1);
  const partition = (signed) => {
    let z = [1, 1];
    for (let i = 0; i < n; i++) {
      const bond = i > 0 ? couplings[i - 1][2] : 0;
      const [down, up] = z;
      z = [-1, 1].map(
        (x) =>
          (i === signed ? x : 1) *
          Math.exp(fields[i] * x) *
          (down * Math.exp(-bond * x) + up * Math.exp(bond * x)),
      );
    }
    return (z[0] + z[1]) / 2;
  };
  const z = partition(-1);
  return { model: { fields, couplings }, logZ: Math.log(z), means: fields.map((_, i) => partition(i) / z) };
}

/** Random tables over random scopes. `grid` rounds the entries to its multiples, which makes for ties. */
export function tables(cardinalities, count, seed, { order = 3, forbidden = 0, grid = 0, scale = 1 } = {}) {
  const uniform = generator(seed);
  const entry = () => {
    const value = scale * (2 * uniform() - 1);
    return uniform() < forbidden ? null : grid ? grid * Math.round(value / grid) : value;
  };
  const factors = Array.from({ length: count }, () => {
    const shuffled = cardinalities.map((_, i) => [uniform(), i]).toSorted((a, b) => a[0] - b[0]);
    const scope = shuffled.slice(0, Math.ceil(order * uniform())).map(([, i]) => i);
    return {
      scope,
      table: Array.from({ length: scope.reduce((size, i) => size * cardinalities[i], 1) }, entry),
    };
  });
  return { cardinalities, factors };
}

/** Random fields and couplings on an open grid. One row makes a chain. */
export function lattice(rows, columns, seed) {
  const uniform = generator(seed);
  const term = () => 2 * uniform() - 1;
  const fields = Array.from({ length: rows * columns }, term);
  const couplings = fields.flatMap((_, i) => [
    ...((i + 1) % columns > 0 ? [[i, i + 1, term()]] : []),
    ...(i + columns < fields.length ? [[i, i + columns, term()]] : []),
  ]);
  return { fields, couplings };
}

/** A lattice with diagonals too, which make triangles. Some couplings are given in two parts. */
export function triangulated(rows, columns, seed) {
  const { fields, couplings } = lattice(rows, columns, seed);
  const diagonals = couplings.filter(([i, j]) => j === i + 1 && j + columns < fields.length);
  const halves = diagonals.flatMap(([i, j, J]) => [
    [j + columns, i, J / 4],
    [i, j + columns, J / 4],
  ]);
  return { fields, couplings: [...halves, ...couplings] };
}

/** The same distribution beside an idle variable with three states, which keeps it from the methods for spins. */
export function asTables({ fields, couplings, ...law }) {
  const factors = [
    ...fields.map((h, i) => ({ scope: [i], table: [-h, h] })),
    ...couplings.map(([i, j, J]) => ({ scope: [i, j], table: [J, -J, -J, J] })),
  ];
  return { ...law, cardinalities: [...fields.map(() => 2), 3], factors };
}

export const spinMeansOf = ({ marginals }) => marginals.slice(0, -1).map(([down, up]) => up - down);

/** The model with one more state far below the rest, in a hole that no search finds. */
export function needle({ fields, couplings }) {
  const table = Array(2 ** 18)
    .fill(0)
    .with(123_456, 60);
  return { fields, couplings, factors: [{ scope: [...Array(18).keys()], table }], alpha: 0.3, floor: 1 };
}
