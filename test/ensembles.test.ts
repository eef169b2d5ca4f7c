import { InputError, draw, solve, sweep } from "alphafield";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { expectClose, onBothBackends, onGpu } from "./support/backends.ts";
import { naive } from "./support/naive.ts";
import { statisticsOf } from "./support/oracle.ts";
import { OBSERVABLES, drawAll, expectObservables, expectStatistics } from "./support/sweeps.ts";

const edgesOf = (spec) =>
  draw(spec)
    .couplings.map(([i, j]) => `${i}-${j}`)
    .join(" ");

describe("draw", () => {
  it.each([
    [{ n: 4, graph: "chain" }, "0-1 1-2 2-3"],
    [{ n: 4, graph: "ring" }, "0-1 0-3 1-2 2-3"],
    [{ n: 2, graph: "ring" }, "0-1"],
    [{ n: 1, graph: "torus" }, ""],
    [{ n: 6, graph: "grid", width: 3 }, "0-1 0-3 1-2 1-4 2-5 3-4 4-5"],
    [{ n: 6, graph: "torus", width: 3 }, "0-1 0-2 0-3 1-2 1-4 2-5 3-4 3-5 4-5"],
    [{ n: 8, graph: "grid", dimensions: 3 }, "0-1 0-2 0-4 1-3 1-5 2-3 2-6 3-7 4-5 4-6 5-7 6-7"],
  ])("gives the edges of %o", (spec, edges) => {
    expect(edgesOf(spec)).toBe(edges);
  });

  it("gives simple regular graphs of any degree", () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 40 }), fc.nat(), fc.nat(), (n, pick, sample) => {
        const degree = 1 + (pick % (n - 1));
        fc.pre((n * degree) % 2 === 0);
        const { couplings } = draw({ n, graph: "regular", degree }, { sample });
        const neighbours = Array.from({ length: n }, () => new Set());
        for (const [i, j] of couplings)
          for (const [a, b] of [
            [i, j],
            [j, i],
          ])
            neighbours[a].add(b);
        expect(couplings).toHaveLength((n * degree) / 2);
        expect(neighbours.every((each, i) => each.size === degree && !each.has(i))).toBe(true);
      }),
      { seed: 5 },
    );
  });

  it("makes the 70 cubic graphs on six labelled vertices equally likely", () => {
    const counts = new Map();
    for (let sample = 0; sample < 7000; sample++) {
      const key = draw({ n: 6, graph: "regular" }, { sample })
        .couplings.map(([i, j]) => 6 * i + j)
        .join();
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect(counts.size).toBe(70);
    // χ² with 69 degrees of freedom passes 112 once in a thousand times.
    expect([...counts.values()].reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0)).toBeLessThan(112);
  });

  it("gives ±J couplings, in equal shares", () => {
    const values = draw({ n: 200, couplings: "sign", mu: 100, variance: 8, scaled: true }).couplings.map(
      ([, , J]) => J,
    );
    expect([...new Set(values)].toSorted((a, b) => a - b)).toEqual([0.5 - 0.2, 0.5 + 0.2]);
    expectClose(statisticsOf(values).mean, 0.5, 4 * statisticsOf(values).se);
  });

  it("follows Hebb's rule", async () => {
    // One pattern is a ferromagnet in disguise.
    const one = await solve(draw({ n: 12, couplings: "hopfield", patterns: 1, scaled: true, fieldSd: 0 }), {
      states: 1,
    });
    expectClose([one.energy.min, one.degeneracy], [-5.5, 2], 1e-12);
    for (const patterns of [2, 33, 200]) {
      const values = draw({ n: 300, couplings: "hopfield", patterns }).couplings.map(([, , J]) => J);
      expect(values.every((J) => Math.abs(J) <= patterns && (J + patterns) % 2 === 0)).toBe(true);
      expectClose(statisticsOf(values).sd ** 2 / patterns, 1, 0.05);
    }
  });

  it.each(["gaussian", "sign", "hopfield"])("shares %s disorder between graphs and cells", (couplings) => {
    const base = draw({ n: 16, couplings }, { sample: 3 });
    const all = new Map(base.couplings.map(([i, j, J]) => [`${i}-${j}`, J]));
    for (const graph of ["chain", "torus", "regular"]) {
      const model = draw({ n: 16, couplings, graph, mu: 1, variance: 4, fieldSd: 3 }, { sample: 3 });
      expectClose(
        model.fields,
        base.fields.map((h) => 3 * h),
        1e-14,
      );
      for (const [i, j, J] of model.couplings) expectClose(J, 1 + 2 * all.get(`${i}-${j}`), 1e-14);
    }
  });

  it("gives Potts's energy", () => {
    const { cardinalities, factors } = draw({ n: 2, potts: 3, mu: 2, variance: 0, fieldSd: 0 });
    expect(cardinalities).toEqual([3, 3]);
    expect(factors.at(-1)).toEqual({ scope: [0, 1], table: [2, 0, 0, 0, 2, 0, 0, 0, 2] });
  });
});

const binomial = (n, k) => (k === 0 ? 1 : (binomial(n - 1, k - 1) * n) / k);

/** A ferromagnet on the complete graph, as a sum over its magnetisation. */
function curieWeiss({ n, alpha, beta }) {
  const r = (1 - alpha) / 2;
  const terms = Array.from({ length: n + 1 }, (_, up) => {
    const m = (2 * up - n) / n;
    const x = (beta * (n * m * m - 1)) / 2;
    return [Math.abs(m), binomial(n, up) * (r === 0 ? Math.exp(x) : Math.max(1 + r * x, 0) ** (1 / r))];
  });
  const moment = (power) => terms.reduce((sum, [m, w]) => sum + w * m ** power, 0);
  const [absM, m2, m4] = [1, 2, 4].map((power) => moment(power) / moment(0));
  return { absM, m2, m4, q2: (1 + (n - 1) * ((n * m2 - 1) / (n - 1)) ** 2) / n };
}

const FERROMAGNET = { mu: 1, variance: 0, scaled: true, fieldSd: 0, samples: 1 };

onBothBackends("ensembles", (backend, tolerance) => {
  it.each([
    { n: 1, alpha: 0.3, floor: 1 },
    { n: 2, alpha: 1, beta: 0 },
    { n: 7, alpha: 0.2, offset: -4, couplings: "sign", mu: 0.3 },
    { n: 9, q: 1.2, floor: 0.5, beta: -0.7, graph: "torus", fieldSd: 0 },
    { n: 8, alpha: 1, couplings: "hopfield", patterns: 133, scaled: true, graph: "ring" },
    { n: 10, alpha: 0.5, floor: 1, graph: "regular", fieldSd: 0.2 },
  ])("give every observable of %o", async (cell) => {
    const spec = { ...cell, samples: 12, observables: OBSERVABLES, reference: "enumerate" };
    const result = await sweep(spec, { backend });
    expect(result.backend).toBe(backend);
    expectObservables(result.cells[0], drawAll(spec), tolerance);
  });

  it("reproduce the explosive transition's exact values, from a list of cells", async () => {
    const cells = [
      { beta: 0.6, alpha: 29 / 24 },
      { beta: 0.9, alpha: 41 / 36 },
    ];
    const result = await sweep({ ...FERROMAGNET, n: 24, cells, observables: "logZ,m2" }, { backend });
    const means = (name) => result.cells.map(({ observables }) => observables[name].mean);
    expectClose(means("logZ"), [16.8780775998, 19.2898815694], 20 * tolerance);
    expectClose(means("m2"), [0.1424198559, 0.8641776062], tolerance);
  });

  // From one tile to a sample of several blocks.
  it.each([
    [15, 1],
    [20, 0.4],
    [25, 1],
    [27, 0.9],
  ])("give the magnetisation and the pairs of %d spins at α = %d", async (n, alpha) => {
    const expected = curieWeiss({ n, alpha, beta: 1.1 });
    const spec = { ...FERROMAGNET, n, alpha, beta: 1.1, observables: Object.keys(expected) };
    const [{ observables }] = (await sweep(spec, { backend })).cells;
    for (const name in expected) expectClose(observables[name].mean, expected[name], tolerance);
  });

  it("enumerate a large Potts model on the whole device", async () => {
    const spec = {
      n: 16,
      potts: 3,
      graph: "ring",
      alpha: 0.6,
      floor: 1,
      samples: 1,
      observables: "logZ,energyVariance,qEA,m4",
    };
    const found = await sweep(spec, { backend, reference: "enumerate" });
    const [expected] = (await sweep(spec, { backend: "cpu", reference: "eliminate" })).cells;
    expect(found.backend).toBe(backend);
    for (const [name, { mean }] of Object.entries(expected.observables))
      expectClose(found.cells[0].observables[name].mean, mean, 10 * tolerance * Math.max(mean, 1));
  });

  it("score a method on the models that draw prints", async () => {
    for (const ensemble of [{ graph: "regular" }, { graph: "torus", width: 4, couplings: "sign" }]) {
      const spec = {
        ...ensemble,
        n: 12,
        alpha: 0.6,
        floor: 1,
        variance: 0.1,
        samples: 6,
        methods: "cumulant",
      };
      const errors = [];
      for (const model of drawAll(spec)) {
        const [truth, { means }] = [await solve(model), await solve(model, { method: "cumulant" })];
        const total = (of) => truth.means.reduce((sum, mean, i) => sum + Math.abs(of(mean, i)), 0);
        errors.push(total((mean, i) => mean - means[i]) / total((mean) => mean));
      }
      const [cell] = (await sweep(spec, { backend, reference: "enumerate" })).cells;
      expectStatistics(cell.errors.cumulant, errors, 10 * tolerance);
    }
  });
});

onGpu("large ensembles", () => {
  it.each([
    { n: 100, graph: "torus", couplings: "sign", variance: 0.04 },
    { n: 70, graph: "regular", variance: 0.04 },
    { n: 40, couplings: "hopfield", patterns: 5, scaled: true, beta: 0.3 },
  ])("are drawn as on the CPU, for %o", async (ensemble) => {
    const spec = { ...ensemble, reference: "bp", samples: 3, observables: "m,qEA" };
    const [gpu, cpu] = [await sweep(spec, { backend: "gpu" }), await sweep(spec, { backend: "cpu" })];
    expect(gpu.backend).toBe("gpu");
    for (const name of ["m", "qEA"])
      expectClose(gpu.cells[0].observables[name].mean, cpu.cells[0].observables[name].mean, 1e-4);
  });
});

it("gives every observable by either exact method, for spins and for Potts variables", async () => {
  const specs = fc.record({
    n: fc.integer({ min: 1, max: 6 }),
    potts: fc.constantFrom(undefined, undefined, 2, 3),
    graph: fc.constantFrom("complete", "chain", "ring"),
    couplings: fc.constantFrom("gaussian", "sign", "hopfield"),
    alpha: fc.constantFrom(-1, 0.3, 0.9, 1, 1.4),
    beta: fc.constantFrom(-1, 0, 0.5, 3),
    mu: fc.constantFrom(0, 1),
    fieldSd: fc.constantFrom(0, 1),
    floor: fc.constantFrom(undefined, 1),
    reference: fc.constantFrom("enumerate", "eliminate"),
    seed: fc.nat(),
  });
  await fc.assert(
    fc.asyncProperty(specs, async (cell) => {
      const spec = { ...cell, samples: 4, observables: OBSERVABLES };
      const models = drawAll(spec);
      // A bracket of exactly zero is a tie that rounding decides.
      fc.pre(cell.floor || cell.alpha <= 1 || cell.couplings === "gaussian");
      fc.pre(models.filter(naive).length > 1);
      expectObservables((await sweep(spec, { backend: "cpu" })).cells[0], models, 1e-7);
    }),
    { seed: 11, numRuns: 150 },
  );
});

describe("the reference", () => {
  it("is the cheaper exact method, and sampling only where neither serves", async () => {
    const referenceOf = async (spec) =>
      (await sweep({ samples: 1, observables: "qEA", backend: "cpu", ...spec })).cells.map(
        ({ reference }) => reference,
      );
    expect(await referenceOf({ n: [6, 30, 500], graph: "chain" })).toEqual([
      "enumerate",
      "eliminate",
      "eliminate",
    ]);
    expect(await referenceOf({ n: [9, 64, 1024], graph: "torus", referenceSteps: 32 })).toEqual([
      "enumerate",
      "eliminate",
      "gibbs",
    ]);
    expect(await referenceOf({ n: 60, graph: "regular", alpha: 0.9, floor: 1 })).toEqual(["eliminate"]);
    // Evenly spaced energies keep the quadrature of a cut-off from converging.
    expect(await referenceOf({ n: 26, graph: "chain", alpha: -1, couplings: "sign", fieldSd: 0 })).toEqual([
      "enumerate",
    ]);
  });

  it("gives a long ring its known logZ and susceptibility", async () => {
    const [n, beta] = [300, 0.8];
    const spec = {
      n,
      beta,
      graph: "ring",
      mu: 1,
      variance: 0,
      fieldSd: 0,
      samples: 1,
      observables: "logZ,m2,q2",
    };
    const [{ observables }] = (await sweep(spec)).cells;
    const t = Math.tanh(beta);
    expectClose(observables.logZ.mean, n * Math.log(2 * Math.cosh(beta)), 1e-9);
    expectClose(
      [observables.m2.mean, observables.q2.mean],
      [t, t * t].map((each) => (1 + each) / (1 - each) / n),
      1e-12,
    );
  });

  it("scores methods alike whichever it is", async () => {
    for (const potts of [undefined, 3]) {
      const spec = {
        n: 6,
        potts,
        graph: "ring",
        alpha: 0.5,
        floor: 1,
        samples: 5,
        methods: "bp,projection",
        backend: "cpu",
      };
      const [[one], [other]] = await Promise.all(
        ["enumerate", "eliminate"].map(async (reference) => (await sweep(spec, { reference })).cells),
      );
      for (const method of ["bp", "projection"]) {
        expectClose(one.errors[method].mean, other.errors[method].mean, 1e-6);
        expect(one.errors[method].mean).toBeLessThan(1);
      }
    }
  });

  it("finds belief propagation exact on a Potts chain, and sampling close", async () => {
    const spec = { n: 30, potts: 4, graph: "chain", samples: 3, methods: "bp", observables: "energy,qEA" };
    const [[exact], [sampled]] = await Promise.all(
      [undefined, "gibbs"].map(async (reference) => (await sweep(spec, { reference })).cells),
    );
    expect(exact.errors.bp.mean).toBeLessThan(1e-4);
    expect(sampled.errors.bp.mean).toBeLessThan(sampled.noise.mean);
    expect(sampled.errors.bp.mean).toBeGreaterThan(sampled.noise.mean / 10);
    expectClose(sampled.observables.energy.mean, exact.observables.energy.mean, 0.1);
    expectClose(sampled.observables.qEA.mean, exact.observables.qEA.mean, 0.005);
  });
});

it("gives the Binder ratio an error that matches its scatter between seeds", async () => {
  const spec = { n: 6, mu: 1, scaled: true, fieldSd: 0, samples: 400, observables: "binder", backend: "cpu" };
  const cells = [];
  for (let seed = 0; seed < 200; seed++) cells.push((await sweep(spec, { seed })).cells[0]);
  const [
    {
      binder,
      observables: { m2, m4 },
    },
  ] = cells;
  expectClose(binder.mean, 1 - m4.mean / (3 * m2.mean ** 2), 1e-14);
  const [scatter, stated] = [
    statisticsOf(cells.map((cell) => cell.binder.mean)).sd,
    statisticsOf(cells.map((cell) => cell.binder.se)).mean,
  ];
  // The scatter of 200 values is itself uncertain by 5%.
  expectClose(stated / scatter, 1, 0.15);
});

it("fills a listed cell's other axes from the spec, and lets an option pick among the cells or replace what they share", async () => {
  const spec = {
    n: [2, 3],
    samples: 1,
    cells: [
      { q: 0.5, beta: 1, mu: 1, label: "a" },
      { n: 4, beta: [1, 2], mu: 1 },
    ],
  };
  const axesOf = async (options) =>
    (await sweep(spec, options)).cells.map(({ label, n, q, beta, mu }) =>
      [label ?? "-", n, q, beta, mu].join(),
    );
  expect(await axesOf({})).toEqual(["a,2,0.5,1,1", "a,3,0.5,1,1", "-,4,1,1,1", "-,4,1,2,1"]);
  expect(await axesOf({ n: 4, beta: 1, mu: 7 })).toEqual(["a,4,0.5,1,7", "-,4,1,1,7"]);
  await expect(axesOf({ beta: 3 })).rejects.toThrow(/cells differ in beta.*none has 3/);
  // An option undoes what it makes meaningless.
  expect(
    (await sweep({ n: 4, graph: "regular", degree: 2 }, { graph: "chain" })).spec.degree,
  ).toBeUndefined();
});

it.each([
  [{ n: 12, graph: "grid" }, /needs a power such as 9 or 16: change n, or give a width/],
  [{ n: 10, graph: "torus", width: 3 }, /multiple of 3/],
  [{ n: 5, graph: "regular" }, /no regular graph of 5 variables has the degree 3/],
  [{ n: 4, degree: 3 }, /degree is for the graph regular/],
  [{ n: 4, cells: [{ patterns: 2 }] }, /patterns is for the couplings hopfield/],
  [{ cells: [{ n: 3 }, { beta: 1 }] }, /needs n.*in every cell/],
  [{ n: 3, cells: [{ alpha: 1, q: 1 }] }, /cells\[0\]: alpha and q/],
  [{ n: 3, cells: [{ label: "two\nlines" }] }, /cells\[0\].label .* one line of text/],
  [{ n: 3, cells: [] }, /at least one cell/],
  [{ n: 3, potts: 3, methods: "cumulant" }, /cumulant takes pairwise models/],
  [{ n: 40, potts: 3, reference: "enumerate" }, /stops at 2\^53 states/],
  [{ n: 4000, potts: 3 }, /n is 4000: the model has 71982000 table entries/],
  [{ n: 60, reference: "eliminate" }, /no order was found/],
  [{ n: 3, rows: true }, /rows needs out/],
  [{ n: 3, shard: "0/2" }, /a shard needs out/],
  [{ n: 3, shard: "2/2", out: "unused" }, /shard is "2\/2", but must be I\/K/],
])("refuses the spec %o", async (spec, message) => {
  const error = await sweep(spec).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});
