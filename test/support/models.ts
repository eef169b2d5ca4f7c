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

/** Every pair coupled alike, which makes for many ties. */
export function uniformModel(n, coupling, field = 0) {
  const { couplings } = glass(n, 0, { scale: 0, mu: coupling });
  return { fields: Array.from({ length: n }, () => field), couplings };
}
