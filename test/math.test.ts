import { draw } from "alphafield";
import fc from "fast-check";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { expect, it } from "vitest";
import { factor } from "../src/math/cholesky.ts";
import { atanh, fillHyperbolicTables, logCosh, tanh } from "../src/math/hyperbolic.ts";
import { expOf, logOf } from "../src/math/logarithm.ts";
import { philox } from "../src/math/random.ts";
import { expectClose } from "./support/backends.ts";
import { generator } from "./support/models.ts";
import { statisticsOf } from "./support/oracle.ts";

// The known-answer vectors of Random123.
it.each([
  [
    [0, 0, 0, 0],
    [0, 0],
    [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8],
  ],
  [
    [-1, -1, -1, -1],
    [-1, -1],
    [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd],
  ],
  [
    [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344],
    [0xa4093822, 0x299f31d0],
    [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1],
  ],
])("gives Philox's published words for the counter %j", (counter, key, expected) => {
  const words = Uint32Array.from(counter);
  philox(words, ...key);
  expect([...words]).toEqual(expected);
});

it("lays out random numbers as documented", () => {
  const normals = (block, purpose) => {
    const words = Uint32Array.of(block, 5 + purpose * 2 ** 24, 9, 2);
    philox(words, 7, 1);
    return [0, 2].flatMap((k) => {
      const radius = Math.sqrt(-2 * Math.log((words[k] + 0.5) / 2 ** 32));
      return [Math.cos, Math.sin].map((wave) => radius * wave((2 * Math.PI * words[k + 1]) / 2 ** 32));
    });
  };
  const { fields, couplings } = draw(
    { n: 5, mu: 1, variance: 4, seed: 2 ** 32 + 7 },
    { sample: 2 ** 33 + 9 },
  );
  expectClose(fields, [...normals(0, 0), normals(1, 0)[0]], 1e-15);
  // The pair (1, 3) is number 3·2/2 + 1 = 4, which opens the second block.
  expectClose(couplings.find(([i, j]) => i === 1 && j === 3)[2], 1 + 2 * normals(1, 1)[0], 1e-15);
});

it("draws couplings with the mean and variance asked for", () => {
  const spec = { n: 40, mu: 20, variance: 10, scaled: true };
  const values = Array.from({ length: 100 }, (_, sample) =>
    draw(spec, { sample }).couplings.map(([, , value]) => value),
  ).flat();
  const { mean, sd, se } = statisticsOf(values);
  expectClose(mean, 0.5, 4 * se);
  expectClose(sd, 0.5, 3 * se);
});

it("takes logarithms and exponentials to within a few roundings", () => {
  const uniform = generator(1);
  const cell = new Float64Array(1);
  for (let k = 0; k < 20_000; k++) {
    const x = (2 * uniform() - 1) * 700 * 10 ** -(k % 16);
    const y = (cell[0] = Math.exp(x));
    expect(Math.abs(expOf(x) / y - 1)).toBeLessThan(1e-15 * (1 + Math.abs(x)));
    const log = logOf(y, new Int32Array(cell.buffer)[1]);
    expect(Math.abs(log - Math.log(y))).toBeLessThanOrEqual(1e-15 * Math.abs(Math.log(y)));
  }
  expect([-Infinity, -800, 0, 800].map(expOf)).toEqual([0, 0, 1, Infinity]);
});

it.each([1, 2, 3, 4, 5, 6, 7, 30])("factors a matrix of order %i as ml-matrix does", (size) => {
  const root = Matrix.random(size, size, { random: generator(size) });
  const rows = root.mmul(root.transpose()).to2DArray();
  const ridged = new Matrix(rows).add(Matrix.eye(size, size, 0.5));
  const factored = factor(rows, 0.5);
  expectClose(
    factored.lower().flat(),
    new CholeskyDecomposition(ridged).lowerTriangularMatrix.to1DArray(),
    1e-13,
  );
  expectClose(ridged.mmul(factored.inverse()).to1DArray(), Matrix.eye(size).to1DArray(), 1e-12);
  expect(factor(rows, -ridged.get(size - 1, size - 1))).toBeUndefined();
  rows[size - 1][0] = NaN;
  expect(factor(rows, 0.5)).toBeUndefined();
});

it("tabulates the hyperbolic functions accurately", () => {
  fillHyperbolicTables();
  const spread = fc.integer({ min: -25e6, max: 25e6 }).map((k) => k / 1e6);
  fc.assert(
    fc.property(spread, (x) => {
      expectClose(tanh(x), Math.tanh(x), 2e-13);
      expectClose(atanh(x / 25.1), Math.atanh(x / 25.1), 1e-14);
      expectClose(logCosh(x), Math.log(Math.cosh(x)), 2e-13);
    }),
    { seed: 4, numRuns: 5000 },
  );
  expectClose([tanh(1e-100) / 1e-100, atanh(1e-100) / 1e-100, logCosh(1e-100) / 1e-200], [1, 1, 0.5], 1e-15);
});
