// Seeded models for the benchmark's rows.

/** Uniform from −1 to 1. */
function generator(seed = 0) {
  let state = 12345 + 7919 * seed;
  return () => (2 * (state = (state * 48271) % 2147483647)) / 2147483647 - 1;
}

/** An open grid with the terms of grid_pyagrum.py. One row makes a chain. */
export function grid(rows, columns, seed) {
  const term = generator(seed);
  const fields = Array.from({ length: rows * columns }, term);
  const couplings = [];
  for (let i = 0; i < fields.length; i++) {
    if ((i + 1) % columns > 0) couplings.push([i, i + 1, term()]);
    if (i + columns < fields.length) couplings.push([i, i + columns, term()]);
  }
  return { fields, couplings };
}

/** Every pair is coupled when its states agree. */
export function potts(n, states, seed) {
  const term = generator(seed);
  const factors = [];
  for (let i = 0; i < n; i++) {
    factors.push({ scope: [i], table: Array.from({ length: states }, term) });
    for (let j = 0; j < i; j++) {
      const J = (2 * term()) / Math.sqrt(n);
      factors.push({
        scope: [j, i],
        table: Array.from({ length: states ** 2 }, (_, at) => (at % (states + 1) ? 0 : J)),
      });
    }
  }
  return { cardinalities: Array(n).fill(states), factors };
}

/** Spins with fields, and a product term on this share of the triples. */
export function threeBody(n, share, seed) {
  const term = generator(seed);
  const factors = [];
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) {
      for (let k = 0; k < j; k++) {
        const J = (3 * term()) / (n * Math.sqrt(share));
        if (Math.abs(term()) <= share)
          factors.push({ scope: [k, j, i], table: [-J, J, J, -J, J, -J, -J, J] });
      }
    }
  }
  return { fields: Array.from({ length: n }, term), factors };
}

/** Random pairs, with this mean number of neighbours. Couplings have the variance 1/4, and fields 1. */
export function randomGraph(n, degree) {
  const term = generator();
  const couplings = Array.from({ length: (n * degree) / 2 }, () => {
    const i = Math.floor((n * (1 + term())) / 2);
    return [i, (i + 1 + Math.floor(((n - 1) * (1 + term())) / 2)) % n, Math.sqrt(0.75) * term()];
  });
  return { fields: Array.from({ length: n }, () => Math.sqrt(3) * term()), couplings };
}

/** Random fields on an open grid, whose neighbours gain `bond` when they agree. `null` forbids that: a colouring. */
export function pottsGrid(side, states, bond, seed) {
  const term = generator(seed);
  const table = Array.from({ length: states ** 2 }, (_, at) => (at % (states + 1) ? 0 : bond));
  const fields = Array.from({ length: side * side }, (_, i) => ({
    scope: [i],
    table: Array.from({ length: states }, term),
  }));
  const bonds = grid(side, side).couplings.map(([i, j]) => ({ scope: [i, j], table }));
  return { cardinalities: Array(side * side).fill(states), factors: [...fields, ...bonds] };
}
