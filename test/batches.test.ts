// Sweeps over the user's own models.

import { InputError, draw, solve, sweep } from "alphafield";
import fc from "fast-check";
import { zipSync } from "fflate";
import { join } from "node:path";
import { expect, it } from "vitest";
import { expectClose, onBothBackends } from "./support/backends.ts";
import { commandLine } from "./support/cli.ts";
import { naive } from "./support/naive.ts";
import { OBSERVABLES, drawAll, expectObservables } from "./support/sweeps.ts";

const { cwd, run, results, write } = commandLine();

const SPEC = { n: 5, alpha: 0.3, floor: 1, samples: 9 };
const MODELS = drawAll(SPEC);

/** As NumPy writes it. */
function npy(shape, valueAt, { fortran = false, Type = Float64Array } = {}) {
  const descr = { Float64Array: "<f8", Float32Array: "<f4", Int8Array: "|i1" }[Type.name];
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.join(", ")},), }`;
  const values = Type.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => {
    const index = [];
    for (const axis of fortran ? shape.keys() : [...shape.keys()].toReversed()) {
      index[axis] = at % shape[axis];
      at = Math.floor(at / shape[axis]);
    }
    return valueAt(...index);
  });
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1"),
    Buffer.from(values.buffer),
  ]);
}

const upper = (k, i, j) => MODELS[k].couplings.find(([a, b]) => a === i && b === j)?.[2] ?? 0;
const symmetric = (k, i, j) => upper(k, i, j) + upper(k, j, i);
const FIELDS = npy([9, 5], (k, i) => MODELS[k].fields[i]);

function saved(bytes) {
  write("models.npz", bytes);
  return join(cwd, "models.npz");
}

const npz = (arrays, level = 0) =>
  saved(
    zipSync(Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [`${name}.npy`, bytes])), {
      level,
    }),
  );

onBothBackends("the user's own models", (backend, tolerance) => {
  it("give what their ensemble gives, under their own law", async () => {
    const options = { backend, methods: "callen,cumulant,gibbs", observables: OBSERVABLES };
    const [own, drawn] = [await sweep({ models: MODELS }, options), await sweep(SPEC, options)];
    expect([own.backend, own.spec.alpha, own.spec.samples, own.cells[0].mu]).toEqual([
      backend,
      [0.3],
      9,
      undefined,
    ]);
    expectObservables(own.cells[0], MODELS, tolerance);
    for (const method of ["callen", "cumulant", "gibbs"])
      expectClose(own.cells[0].errors[method].mean, drawn.cells[0].errors[method].mean, 100 * tolerance);
  });

  it("make a cell of each size, at each law of the sweep's", async () => {
    const models = [...MODELS, ...drawAll({ n: 3, samples: 4, graph: "chain" })].toReversed();
    const { cells } = await sweep(
      { models, q: 0.9, beta: [0, -2], offset: 1, samples: 6, observables: OBSERVABLES },
      { backend },
    );
    expect(cells.map(({ n, beta, samples }) => [n, beta, samples].join())).toEqual([
      "3,0,4",
      "3,-2,4",
      "5,0,6",
      "5,-2,6",
    ]);
    for (const cell of cells) {
      const own = models.filter(({ fields }) => fields.length === cell.n).slice(0, 6);
      expectObservables(
        cell,
        own.map(({ fields, couplings }) => ({ fields, couplings, q: 0.9, beta: cell.beta, offset: 1 })),
        tolerance,
      );
    }
  });

  it("keep their constants, as bits have", async () => {
    const models = MODELS.map(({ fields, couplings }) => ({
      fields,
      couplings,
      vartype: "binary",
      constant: 2,
      alpha: 0.5,
    }));
    const { cells } = await sweep({ models, observables: OBSERVABLES }, { backend });
    expectObservables(cells[0], models, tolerance);
    const [sampled] = (await sweep({ models, reference: "gibbs", observables: "energy" }, { backend })).cells;
    expectClose(sampled.observables.energy.mean, cells[0].observables.energy.mean, 0.02);
  });

  it("get absolute errors if any has no field", async () => {
    const models = [MODELS[0], { ...MODELS[1], fields: [0, 0, 0, 0, 0] }];
    const errors = [];
    for (const model of models) {
      const [truth, { means }] = [await solve(model), await solve(model, { method: "cumulant" })];
      errors.push(truth.means.reduce((sum, mean, i) => sum + Math.abs(mean - means[i]) / 5, 0));
    }
    const [cell] = (await sweep({ models, methods: "cumulant" }, { backend })).cells;
    expect(cell.absolute).toBe(true);
    expectClose(cell.errors.cumulant.mean, (errors[0] + errors[1]) / 2, tolerance);
  });
});

it("takes tables with forbidden states, by either exact method", async () => {
  const entry = fc.option(
    fc.integer({ min: -2000, max: 2000 }).map((each) => each / 997),
    { freq: 6 },
  );
  const batches = fc
    .array(fc.integer({ min: 2, max: 3 }), { minLength: 3, maxLength: 4 })
    .chain((cardinalities) => {
      const factor = fc.shuffledSubarray([...cardinalities.keys()], { maxLength: 3 }).chain((scope) => {
        const size = scope.reduce((product, i) => product * cardinalities[i], 1);
        return fc.record({
          scope: fc.constant(scope),
          table: fc.array(entry, { minLength: size, maxLength: size }),
        });
      });
      return fc.array(
        fc.record({ cardinalities: fc.constant(cardinalities), factors: fc.array(factor, { maxLength: 4 }) }),
        { minLength: 3, maxLength: 4 },
      );
    });
  await fc.assert(
    fc.asyncProperty(
      batches,
      fc.constantFrom(0.4, 1, 2),
      fc.constantFrom("enumerate", "eliminate"),
      async (tables, alpha, reference) => {
        const models = tables.map((model) => ({ ...model, alpha, floor: 1 }));
        fc.pre(models.filter(naive).length > 1);
        const alike = new Set(models[0].cardinalities).size === 1;
        const observables = OBSERVABLES.filter((name) => alike || !["absM", "m2", "m4"].includes(name));
        const { cells } = await sweep({
          models,
          reference,
          observables,
          methods: "bp,projection,gibbs",
          backend: "cpu",
        });
        expectObservables(cells[0], models, 1e-7);
      },
    ),
    { seed: 4, numRuns: 120 },
  );
});

it("knows that Potts models without fields have no Err, and eliminates large sparse ones", async () => {
  const potts = await sweep({ models: drawAll({ n: 4, potts: 3, fieldSd: 0, samples: 3 }), methods: "bp" });
  expect(potts.cells[0].absolute).toBe(true);
  const spec = { n: 90, graph: "grid", width: 3, samples: 3, methods: "bp" };
  const [[own], [drawn]] = [
    (await sweep({ models: drawAll(spec), methods: "bp" })).cells,
    (await sweep(spec)).cells,
  ];
  expect([own.reference, own.absolute]).toEqual(["eliminate", undefined]);
  expectClose(
    [own.observables.logZ.mean, own.errors.bp.mean],
    [drawn.observables.logZ.mean, drawn.errors.bp.mean],
    1e-9,
  );
});

it.each([
  ["symmetric", () => npz({ couplings: npy([9, 5, 5], symmetric), fields: FIELDS })],
  [
    "triangular and compressed",
    () => npz({ J: npy([9, 5, 5], upper), h: FIELDS, seed: npy([1], () => 7) }, 6),
  ],
  ["without extensions", () => saved(zipSync({ J: npy([9, 5, 5], upper), h: FIELDS }))],
  [
    "in Fortran's order",
    () =>
      npz({
        J: npy([9, 5, 5], upper, { fortran: true }),
        h: npy([9, 5], (k, i) => MODELS[k].fields[i], { fortran: true }),
      }),
  ],
])("reads a .npz that is %s", async (_, make) => {
  const { cells } = await sweep({ models: make(), alpha: 0.3, floor: 1, observables: "logZ,m" });
  expectObservables(cells[0], MODELS, 1e-10);
});

it("shares an array that has no axis for the models", async () => {
  const models = npz({ J: npy([5, 5], (i, j) => Number(i === j + 1), { Type: Int8Array }), h: FIELDS });
  const couplings = [0, 1, 2, 3].map((i) => [i, i + 1, 1]);
  expectObservables(
    (await sweep({ models })).cells[0],
    MODELS.map(({ fields }) => ({ fields, couplings })),
    1e-10,
  );
});

const J = npy([9, 5, 5], symmetric);

function withFlippedBit() {
  const bytes = Buffer.from(zipSync({ "J.npy": J, "h.npy": FIELDS }, { level: 0 }));
  bytes[bytes.indexOf(FIELDS) + FIELDS.length - 2] ^= 8;
  return saved(bytes);
}

it.each([
  [() => npz({ arr_0: J }), /has no couplings, only arr_0/],
  [() => npz({ J, biases: FIELDS }), /has biases but no fields/],
  [() => npz({ J, couplings: J }), /both couplings and J/],
  [() => npz({ J: FIELDS }), /J has the shape \(9, 5\), but must be \(models, N, N\)/],
  [() => npz({ J, h: npy([5, 9], () => 0) }), /h has the shape \(5, 9\), but must be \(9, 5\)/],
  [() => npz({ J: npy([2, 2, 2], (k, i, j) => (k && i > j ? NaN : 0)) }), /J\[1, 1, 0\] is NaN/],
  [() => npz({ J: npy([2, 2, 2], () => 1) }), /model 0 have 1 on the diagonal/],
  [
    () => npz({ J: npy([1, 2, 2], (_, i, j) => i - j) }),
    /neither symmetric nor triangular, since \[0, 1\] is -1 but \[1, 0\] is 1/,
  ],
  [() => npz({ J: J.subarray(0, 400) }), /J: not a whole .npy file/],
  [withFlippedBit, /h fails its checksum/],
  [() => join(cwd, "absent.npz"), /absent.npz: there is no such file/],
  [() => [MODELS[0], { ...MODELS[1], alpha: 1 }], /models\[0\] and models\[1\] differ in alpha/],
  [() => [{ fields: [1], evidence: [[0, 1]] }], /models\[0\]: a sweep takes no evidence/],
  [() => [{ cardinalities: [2, 3] }, { cardinalities: [3, 2] }], /models\[1\]: its cardinalities differ/],
  [() => [MODELS[0], { fields: ["a"] }], /models\[1\]: fields\[0\]/],
])("refuses the models %#", async (make, message) => {
  const error = await sweep({ models: make() }).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

it("takes JSON Lines in place of a preset's ensemble, and knows them by their content", () => {
  const lines = run("draw --n 4 --sample 0:19").stdout;
  write("batch.jsonl", lines);
  write("moved.jsonl", lines.replaceAll("\n", "\r\n"));
  const command = "sweep figure1 --alpha 0.6 --no-plot --out own --models";
  expect(results(`${command} batch.jsonl --samples 5`)[0].cells).toMatchObject([{ n: 4, samples: 5 }]);
  const [{ cells }] = results(`${command} moved.jsonl`);
  expect(cells[0].observables).toEqual(
    results("sweep --n 4 --alpha 0.6 --floor 1 --samples 20 --observables logZ")[0].cells[0].observables,
  );
  write("moved.jsonl", lines + JSON.stringify(draw({ n: 4 })));
  expect(run(`${command} moved.jsonl`).stderr).toMatch(/different sweep, with other models/);
  expect(run(`${command} batch.jsonl --samples 21`).stderr).toMatch(/there are only 20 models/);
  expect(run(`${command} batch.jsonl --n 4`).stderr).toMatch(/n is for random models/);
});
