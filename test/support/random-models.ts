// Small models of every kind, under any law.

import fc from "fast-check";
import { glass, tables } from "./models.ts";

const seed = fc.nat(1e6);

const spins = fc
  .tuple(
    fc.integer({ min: 1, max: 9 }),
    seed,
    fc.constantFrom(0.1, 1, 3),
    fc.constantFrom(0, 1),
    fc.constantFrom("spin", "binary"),
  )
  .map(([n, seed, scale, field, vartype]) => ({ ...glass(n, seed, { scale, field }), vartype }));

const factors = fc
  .tuple(
    fc
      .array(fc.constantFrom(1, 2, 2, 3, 3, 4, 7, 37), { minLength: 1, maxLength: 8 })
      .filter((all) => all.reduce((a, b) => a * b) < 3000),
    fc.nat(12),
    seed,
    fc.record({
      order: fc.integer({ min: 1, max: 4 }),
      forbidden: fc.constantFrom(0, 0, 0.05, 0.3),
      grid: fc.constantFrom(0, 0.5, 0.1),
    }),
  )
  .map((all) => tables(...all));

// The offsets keep a grid's brackets off zero, where an escort with q ≤ 0 is ill-conditioned.
const law = fc
  .record({
    alpha: fc.oneof(
      fc.constantFrom(1, -1, 0, 1 / 3, 0.5, 2, 3, 0.999999, 1.000001),
      fc.integer({ min: -400, max: 400 }).map((k) => k / 97),
    ),
    beta: fc.constantFrom(1, 1, -1, 0, 0.01, 4),
    level: fc.constantFrom(
      { floor: 1 },
      { floor: 0.01 },
      { offset: 0.01317 },
      { offset: 2.01317 },
      { offset: -30.01317 },
    ),
    evidence: fc.constantFrom([], [], [[0, 0]]),
  })
  .map(({ level, ...rest }) => ({ ...rest, ...(rest.alpha === 1 && level.floor ? { floor: 1 } : level) }));

export const anyModel = fc
  .tuple(fc.oneof(spins, factors, factors), law)
  .map(([model, law]) => ({ ...model, ...law }));
