// The largest submissions that the host would send, held to the limits that every WebGPU device has.
//
// Dawn's null backend compiles each kernel, and so checks its uniformity, bindings, threads and workgroup storage. It needs no adapter.
// Nothing is allocated or run: the sizes of the buffers and the dispatches are noted instead.

import { describe, expect, it, vi } from "vitest";
import { gpuDevice } from "../src/devices/gpu/gpu.ts";
import { approximationLimit, cellLimit, tableLimit } from "../src/devices/gpu/limits.ts";
import { Queue } from "../src/devices/gpu/queue.ts";
import { checkModel } from "../src/formats/check-model.ts";
import { APPROXIMATION_NAMES, planOf } from "../src/methods/approximate/approximations.ts";
import { tile, arrange } from "../src/methods/enumerate/tiling.ts";
import { asGraph } from "../src/models/graph.ts";
import { asFactorModel } from "../src/models/model.ts";
import { emptyModel } from "../src/models/spin-model.ts";
import { cellAt } from "../src/sweeps/cells.ts";
import { layOver } from "../src/sweeps/spec/resolve.ts";
import { studyOf } from "../src/sweeps/spec/study.ts";
import { glass, lattice, tables } from "./support/models.ts";

// As on a card so fast that time never cuts a submission short.
vi.mock("../src/devices/gpu/pace.ts", () => ({
  Pace: class {
    budget = Infinity;
  },
}));

const DEFAULTS = {
  maxBufferSize: 268_435_456,
  maxStorageBufferBindingSize: 134_217_728,
  maxUniformBufferBindingSize: 65_536,
  maxStorageBuffersPerShaderStage: 8,
  maxComputeWorkgroupStorageSize: 16_384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupsPerDimension: 65_535,
};

const dawn = await import("webgpu").catch(() => undefined);
const submissions = vi.spyOn(Queue.prototype, "run");
const NOT_RUN = "nothing was run";

/** A device with the default limits, and the most that it has been asked for. */
async function smallest() {
  const webgpu = dawn.create(["backend=null"]);
  const adapter = await webgpu.requestAdapter();
  const peaks = { buffer: 0, binding: 0, workgroups: 0 };
  const note = (name, value) => void (peaks[name] = Math.max(peaks[name], value));
  const idle = (own) => new Proxy(own, { get: (_, name) => own[name] ?? (() => {}) });

  async function requestDevice(descriptor) {
    const device = await adapter.requestDevice(descriptor);
    for (const name in DEFAULTS) expect(device.limits[name], name).toBe(DEFAULTS[name]);
    expect([...device.features]).toEqual(["core-features-and-limits"]);
    const pass = idle({ dispatchWorkgroups: (count) => note("workgroups", count) });
    const standIns = {
      queue: idle({}),
      createCommandEncoder: () => idle({ beginComputePass: () => pass }),
      createBindGroup: ({ entries }) =>
        entries.forEach(({ resource }) => note("binding", resource.buffer.size)),
      createBuffer({ size }) {
        note("buffer", size);
        return idle({ size, mapAsync: () => Promise.reject(new Error(NOT_RUN)) });
      },
    };
    for (const name in standIns) Object.defineProperty(device, name, { value: standIns[name] });
    return device;
  }
  const gpu = await gpuDevice(webgpu, {
    info: { isFallbackAdapter: false },
    limits: DEFAULTS,
    requestDevice,
  });

  async function send(results) {
    await expect(results[Symbol.asyncIterator]().next()).rejects.toThrow(NOT_RUN);
    expect(peaks.buffer).toBeLessThanOrEqual(DEFAULTS.maxBufferSize);
    expect(peaks.binding).toBeLessThanOrEqual(DEFAULTS.maxStorageBufferBindingSize);
    expect(peaks.workgroups).toBeLessThanOrEqual(DEFAULTS.maxComputeWorkgroupsPerDimension);
    submissions.mockClear();
  }
  return { gpu, peaks, send };
}

/** As many as the first submission will take. */
function* plenty(item) {
  while (submissions.mock.calls.length === 0) yield item;
}

const ENDLESS = [{ first: 0, count: 2 ** 40 }];

const upTo = (last) => Array.from({ length: last }, (_, k) => k + 1);

async function cellOf(spec) {
  const study = await studyOf(layOver({ alpha: 0.3, floor: 1, scaled: true, ...spec }, {}));
  return cellAt(study.spec, study.points[0], spec.reference ?? "enumerate");
}

const graphOf = (file) => asGraph(checkModel(file).model);

function trialOf(graph, method, tuning = {}) {
  const best = new Int8Array(graph.n);
  const problem = { graph, r: 0.35, base: 100, best, top: 1, peak: 100, seed: 0, sample: 0 };
  return { plan: planOf(method, { replicas: 16, ...tuning }, graph.n, () => problem), problem };
}

describe.skipIf(!dawn)("within WebGPU's default limits", () => {
  it("blocks of spins of every size are summed, in each precision", async () => {
    const { gpu, peaks, send } = await smallest();
    const power = { weight: { r: 0.35, slope: 1, intercept: 1 }, thermal: true, held: 0 };
    const boltzmann = { weight: { r: 0, slope: 1, intercept: 1 }, thermal: false };
    for (const n of upTo(gpu.blockSpins))
      for (const form of [power, { ...power, delicate: true }, ...(n > 16 ? [boltzmann] : [])]) {
        const block = { model: emptyModel(n), paired: true, delicate: false, low: -1, high: 0, ...form };
        await send(gpu.sum(plenty(block)));
      }
    expect(peaks.binding).toBeGreaterThanOrEqual(DEFAULTS.maxStorageBufferBindingSize / 2);
  });

  it("the parts of the largest tables are summed and counted", async () => {
    const { gpu, peaks, send } = await smallest();
    const cardinalities = Array(53).fill(2);
    // Each table grows by all five of the columns' variables, or nearly.
    const factors = upTo(16).map((k) => ({
      scope: [0, ...upTo(14).map((i) => 5 + ((k + 3 * i) % 47))],
      table: new Float64Array(2 ** 15),
    }));
    const large = { cardinalities, factors, constant: 0 };
    expect(tableLimit(large)).toBeUndefined();
    expect(tableLimit({ ...large, factors: [...factors, factors[0]] })).toBeDefined();
    const small = asFactorModel(checkModel(tables([3, 2, 4], 3, 1)).model);
    const weight = { r: 0.35, slope: 1, intercept: 1 };
    for (const model of [large, small]) {
      const tiling = tile(model, arrange(model, gpu.axes));
      for (const delicate of [false, true])
        await send(gpu.sumParts(tiling, { weight, delicate, thermal: true, origin: 0 }, plenty(0)));
      await send(gpu.countParts(tiling, { origin: 0, shift: 22, count: 2 ** 16 }, plenty(0)));
    }
    expect(peaks.workgroups).toBe(65_535);
  });

  it("enumerated cells of every size are drawn and scored", async () => {
    const { gpu, peaks, send } = await smallest();
    const observables = "logZ,energyVariance,binder,q2,qEA";
    for (const n of upTo(gpu.sampleSpins)) {
      const methods = [1, 14, 32].includes(n) ? APPROXIMATION_NAMES : [];
      const cell = await cellOf({ n, observables, methods });
      expect(cellLimit(cell)).toBeUndefined();
      await send(gpu.sample(cell, ENDLESS));
    }
    expect(peaks.workgroups).toBe(65_535);
  });

  it.each([
    { n: 1, methods: "gradient", restarts: 1000, stepSizes: "1:32" },
    { n: 33, methods: APPROXIMATION_NAMES },
    { n: 257, methods: APPROXIMATION_NAMES, reference: "gibbs", replicas: 16 },
    { n: 4096, methods: "gradient,gibbs", restarts: 1000, stepSizes: "1,2", replicas: 16 },
    { n: 4096, methods: "cumulant" },
  ])("a cell of %o is scored against an approximation", async (spec) => {
    const { gpu, peaks, send } = await smallest();
    const cell = await cellOf({ reference: "bp", observables: "m", replicas: undefined, ...spec });
    expect(cellLimit(cell)).toBeUndefined();
    await send(gpu.sample(cell, ENDLESS));
    expect(peaks.binding).toBe(DEFAULTS.maxStorageBufferBindingSize);
  });

  it.each([
    ["a few spins", glass(2, 1)],
    ["a dense model", glass(300, 1, { scale: 0.05 })],
    ["a sparse model", lattice(40, 40, 1)],
    ["tables", tables([3, 2, 4, 2, 3], 6, 1, { forbidden: 0.1 })],
  ])("batches of %s are approximated by each method", async (name, file) => {
    const { gpu, peaks, send } = await smallest();
    const graph = graphOf(file);
    for (const method of APPROXIMATION_NAMES.filter((each) => name !== "tables" || each !== "cumulant")) {
      const trial = trialOf(graph, method);
      expect([approximationLimit(trial), gpu.holds(trial)]).toEqual([undefined, true]);
      await send(gpu.approximate(plenty(trial)));
    }
    expect(peaks.binding).toBe(DEFAULTS.maxStorageBufferBindingSize);
  });

  it("a device holds the trials that fit, and no others", async () => {
    const { gpu, send } = await smallest();
    const graph = graphOf(lattice(256, 256, 1));
    const [most, more] = [256, 257].map((restarts) => trialOf(graph, "projection", { restarts }));
    expect([gpu.holds(most), gpu.holds(more)]).toEqual([true, false]);
    await send(gpu.approximate([most]));
    await expect(send(gpu.approximate([more]))).rejects.toThrow(/less than or equal to 134217728/);
  });
});
