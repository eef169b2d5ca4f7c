import { MAX_SPINS, type SpinModel } from "../../models/spin-model.ts";

/** Flips to try: a vanishing share of an enumeration's cost, and under a second at any size. */
const effort = (n: number): number => Math.min(2 * n + 2 ** (n / 3 + 0.5), 3e7 / n + 10 * n);

/** Constant arrays are faster to index, and a sweep would otherwise allocate them for every sample. */
const arrays = {
  spins: new Float64Array(MAX_SPINS),
  local: new Float64Array(MAX_SPINS),
  frozenUntil: new Int32Array(MAX_SPINS),
};

/**
 * The state of highest (`direction` 1) or lowest (−1) E that a tabu search finds. At sizes that can be
 * enumerated it is nearly always the true extreme, but nothing here proves that.
 */
export function searchSpins({ n, fields, couplings }: SpinModel, direction: 1 | -1): Int8Array {
  const { spins, local, frozenUntil } = arrays;
  const best = new Int8Array(n);
  const steps = n > 0 ? Math.ceil(effort(n)) : 0;
  const restartEvery = Math.min(10 * n, Math.ceil(0.6 * steps));
  let noise = 1;
  const random = (below: number) => ((noise = (Math.imul(noise, 1664525) + 1013904223) | 0) >>> 16) % below;

  let height = 0;
  let record = -Infinity;
  for (let step = 0; step < steps; step++) {
    if (step % restartEvery === 0) {
      // The best state's mirror image differs only in the fields, yet no short run of flips leads to it.
      const mirror = step % (2 * restartEvery) > 0;
      for (let i = 0; i < n; i++) spins[i] = mirror ? -best[i] : 2 * random(2) - 1;
      height = 0;
      for (let i = 0; i < n; i++) {
        let field = fields[i];
        for (let j = 0; j < n; j++) field += couplings[i * n + j] * spins[j];
        local[i] = direction * field;
        frozenUntil[i] = 0;
        height += direction * spins[i] * (field / 2 + fields[i] / 2);
      }
    }
    let flip = 0;
    let loss = Infinity;
    for (let i = 0; i < n; i++) {
      const cost = 2 * spins[i] * local[i];
      if (cost < loss && (frozenUntil[i] <= step || height - cost > record)) {
        flip = i;
        loss = cost;
      }
    }
    // Only a summit can be a record, and so can the last state of a climb that is cut short.
    if (height > record && (loss >= 0 || step + 1 >= steps || (step + 1) % restartEvery === 0)) {
      record = height;
      for (let i = 0; i < n; i++) best[i] = spins[i];
    }
    height -= 2 * spins[flip] * local[flip];
    spins[flip] = -spins[flip];
    frozenUntil[flip] = step + 2 + (n >> 3) + random(1 + Math.min(n >> 1, 10));
    const change = 2 * direction * spins[flip];
    for (let j = 0; j < n; j++) local[j] += change * couplings[flip * n + j];
  }
  return best;
}
