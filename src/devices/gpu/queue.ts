// Runs kernels on a WebGPU device and reads their results back.

import { BUFFERS, type BufferName } from "./buffers.ts";
import { compile, type Kernel, type Variant } from "./kernels.ts";
import { Pace } from "./pace.ts";
import type { Program } from "./program.ts";

// Flags from the WebGPU specification. Node has no globals for them.
const MAP_READ = 0x1;
const COPY_SRC = 0x4;
const COPY_DST = 0x8;
const UNIFORM = 0x40;
const STORAGE = 0x80;

const MAX_WORKGROUPS = 65535;

/** Words in a buffer: half of WebGPU's default limit. Those of large models may take all that the device allows. */
const MAX_WORDS = 2 ** 24;
const ROOMY: string[] = ["graphs", "links", "values", "notes"];

/** A workgroup takes as long over one large model as any GPU does over this many. */
const SIDE_BY_SIDE = 16;

/** Enough to fill the largest card many times over, so more would only take memory. */
const MAX_MODELS = 2 ** 18;

/** Submissions to keep in flight, so that the GPU works while the host reads and prepares. */
export const IN_FLIGHT = 3;

export interface Readback {
  /** Views of mapped memory, one for each output. They last until `release`. */
  outputs: Float32Array[];
  release(): void;
}

/** A program made ready for one queue. */
interface Prepared {
  kernels?: Promise<Kernel[]>;
  pace: Pace;
}

export class Queue {
  /** Why the device can no longer be used, once that has happened. */
  lost: string | undefined;
  private readonly kernels = new Map<string, Promise<Kernel>>();
  private readonly prepared = new Map<string, Prepared>();
  /** Submissions run in order, so they can all share one set of buffers. */
  private readonly buffers = new Map<BufferName, GPUBuffer>();
  private readonly idleStaging: GPUBuffer[] = [];

  /** Dawn frees the device if `webgpu` is collected, so it is kept here. */
  constructor(
    private readonly device: GPUDevice,
    readonly webgpu: GPU,
  ) {
    void device.lost.then(({ message }) => (this.lost = message || "no reason given"));
  }

  get bufferWords(): number {
    return this.device.limits.maxStorageBufferBindingSize / 4;
  }

  /** The number of models that the next submission of this program should hold. */
  capacity(program: Program): number {
    const repeats = program.stages.some((stage) => stage.repeats);
    const limits = [
      MAX_MODELS,
      Math.max(this.prepare(program).pace.budget / costOfSubmission(program), repeats ? SIDE_BY_SIDE : 1),
      ...program.stages.map(({ workgroups }) => MAX_WORKGROUPS / workgroups),
      ...Object.entries(program.words).map(
        ([name, words]) => (ROOMY.includes(name) ? this.bufferWords : MAX_WORDS) / words,
      ),
    ];
    return Math.max(Math.floor(Math.min(...limits)), 1);
  }

  async run(
    program: Program,
    count: number,
    inputs: Partial<Record<BufferName, ArrayBufferView>>,
  ): Promise<Readback> {
    const { device } = this;
    const prepared = this.prepare(program);
    const kernels = await (prepared.kernels ??= Promise.all(
      program.stages.map(({ variant }) => this.kernel(variant)),
    ));
    const bytesOf = (name: BufferName) => inputs[name]?.byteLength ?? 4 * count * (program.words[name] ?? 0);
    const buffer = (name: BufferName) => this.reserve(name, bytesOf(name));

    // A failed command leaves stale numbers behind and no exception, so every submission is checked.
    device.pushErrorScope("validation");
    device.pushErrorScope("out-of-memory");
    for (const name of BUFFERS) if (inputs[name]) device.queue.writeBuffer(buffer(name), 0, inputs[name]);
    const submittedAt = performance.now();
    let commands = device.createCommandEncoder();
    for (const [k, { pipeline, buffers }] of kernels.entries()) {
      const { workgroups, repeats } = program.stages[k];
      const entries = buffers.map((name) => ({
        binding: BUFFERS.indexOf(name),
        resource: { buffer: buffer(name) },
      }));
      const bindings = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
      if (repeats) commands.clearBuffer(buffer("records"), 0, bytesOf("records"));
      for (let repeat = 0; repeat < (repeats ?? 1); repeat++) {
        if (repeat > 0) {
          device.queue.submit([commands.finish()]);
          commands = device.createCommandEncoder();
        }
        const pass = commands.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindings);
        pass.dispatchWorkgroups(Math.ceil(count * workgroups));
        pass.end();
      }
    }

    const starts = [0];
    for (const name of program.outputs) starts.push(starts.at(-1)! + bytesOf(name));
    const bytes = starts.at(-1)!;
    const staging = this.atLeast(this.idleStaging.pop(), bytes, MAP_READ | COPY_DST);
    program.outputs.forEach((name, k) =>
      commands.copyBufferToBuffer(buffer(name), 0, staging, starts[k], bytesOf(name)),
    );
    device.queue.submit([commands.finish()]);
    const errors = Promise.all([device.popErrorScope(), device.popErrorScope()]);
    const refusal = await staging.mapAsync(MAP_READ, 0, bytes).catch((error: Error) => error);
    const failure = (await errors).find(Boolean) ?? refusal;
    if (failure) {
      this.dropBuffers();
      throw new Error(`the GPU failed (${this.lost ?? failure.message})`);
    }
    prepared.pace.record(count * costOfSubmission(program), submittedAt, submissionsOf(program));

    const mapped = staging.getMappedRange(0, bytes);
    return {
      outputs: program.outputs.map((name, k) => new Float32Array(mapped, starts[k], bytesOf(name) / 4)),
      release: () => {
        staging.unmap();
        this.idleStaging.push(staging);
      },
    };
  }

  private prepare({ stages }: Program): Prepared {
    return remember(this.prepared, stages, () => ({ pace: new Pace() }));
  }

  private kernel(variant: Variant): Promise<Kernel> {
    return remember(this.kernels, variant, () => compile(this.device, variant));
  }

  private reserve(name: BufferName, bytes: number): GPUBuffer {
    const usage = (name === "batch" ? UNIFORM : STORAGE | COPY_SRC) | COPY_DST;
    const buffer = this.atLeast(this.buffers.get(name), bytes, usage);
    this.buffers.set(name, buffer);
    return buffer;
  }

  /** A buffer for which there was no memory looks like any other, but fails every submission that uses it. */
  private dropBuffers(): void {
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
  }

  /** `buffer` if it is large enough, or else a replacement. Work already submitted keeps the old one. */
  private atLeast(buffer: GPUBuffer | undefined, bytes: number, usage: number): GPUBuffer {
    if (buffer && buffer.size >= bytes) return buffer;
    buffer?.destroy();
    return this.device.createBuffer({ size: 2 ** Math.ceil(Math.log2(Math.max(bytes, 256))), usage });
  }
}

const submissionsOf = ({ stages }: Program) => stages.reduce((sum, { busy = 1 }) => sum + busy - 1, 1);

const costOfSubmission = (program: Program) => program.cost / submissionsOf(program);

function remember<Value>(cache: Map<string, Value>, description: unknown, make: () => Value): Value {
  const key = JSON.stringify(description);
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key)!;
}
