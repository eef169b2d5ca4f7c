// Every program works in the buffers that the last one left, and nothing checks its indices.

import { solveBatch, sweep } from "alphafield";
import { beforeAll, expect, it, vi } from "vitest";
import { onGpu } from "./support/backends.ts";
import { glass, lattice, tables } from "./support/models.ts";

const LAW = { alpha: 0.3, floor: 1 };
const TUNINGS = {
  projection: { restarts: 3 },
  gradient: { restarts: 1, steps: 4 },
  callen: { steps: 4 },
  cumulant: {},
  bp: { steps: 8 },
  gibbs: { steps: 32, replicas: 2 },
};

// None of the sizes fills a block, a row or a workgroup.
const MODELS = {
  "a dense model": (seed) => glass(37, seed, { scale: 0.2 }),
  "a sparse model": (seed) => lattice(17, 17, seed),
  tables: (seed) => tables([3, 2, 4, 2, 3], 6 + seed, seed, { forbidden: 0.03 }),
};

onGpu("the buffers", (backend) => {
  let createBuffer, STORAGE;
  beforeAll(async () => {
    const { globals } = await import("webgpu");
    createBuffer = vi.spyOn(globals.GPUDevice.prototype, "createBuffer");
    ({ STORAGE } = globals.GPUBufferUsage);
  });

  function fillBuffers(value) {
    const { contexts, results } = createBuffer.mock;
    const [device] = contexts;
    // Those that have been outgrown are destroyed, and refuse this.
    device.pushErrorScope("validation");
    for (const { value: buffer } of results.filter((each) => each.value.usage & STORAGE))
      device.queue.writeBuffer(buffer, 0, new Float32Array(buffer.size / 4).fill(value));
    return device.popErrorScope();
  }

  async function expectNoTrace(compute) {
    const first = await compute();
    for (const value of [NaN, 1e30, -1e30]) {
      await fillBuffers(value);
      expect(await compute(), `after ${value}`).toEqual(first);
    }
  }

  async function solutionsOf(make, options) {
    const models = [1, 2, 3].map((seed) => ({ ...make(seed), ...LAW }));
    const solutions = await solveBatch(models, { ...options, backend });
    expect(solutions.map((each) => each.backend)).toEqual([backend, backend, backend]);
    return solutions.map((each) => ({ ...each, seconds: 0 }));
  }

  it.each(
    Object.keys(MODELS).flatMap((kind) =>
      Object.keys(TUNINGS).flatMap((method) =>
        kind === "tables" && method === "cumulant" ? [] : [[method, kind]],
      ),
    ),
  )("leave no trace in %s on %s", (method, kind) =>
    expectNoTrace(() => solutionsOf(MODELS[kind], { method, ...TUNINGS[method] })),
  );

  it("leave no trace in an enumeration of tables", () =>
    expectNoTrace(() => solutionsOf(MODELS.tables, { method: "enumerate", with: "density" })));

  it.each([
    { n: 5, methods: "callen,bp,cumulant,gibbs", observables: "logZ,energyVariance,binder,q2" },
    { n: 37, methods: "callen,cumulant", reference: "bp", observables: "m,groundEnergy" },
  ])("leave no trace in a sweep of %o", (spec) =>
    expectNoTrace(async () => {
      const result = await sweep({ ...LAW, ...spec, scaled: true, steps: 32, samples: 3 }, { backend });
      expect(result.backend).toBe(backend);
      return result.cells;
    }),
  );

  it("are made afresh after one could not be had", async () => {
    const spec = { n: 2, samples: 100_000 };
    // Like one for which there was no memory, this buffer has its size but is invalid.
    createBuffer.mockImplementationOnce(function ({ size }) {
      return this.createBuffer({ size, usage: 0 });
    });
    await expect(sweep(spec, { backend })).rejects.toThrow(/the GPU failed/);
    const [[found], [wanted]] = await Promise.all(
      [backend, "cpu"].map(async (each) => (await sweep(spec, { backend: each })).cells),
    );
    expect(found.observables.logZ.mean).toBeCloseTo(wanted.observables.logZ.mean, 5);
  });
});
