import { CARD_GRAIN, CPU_GRAIN, type Device } from "../device.ts";
import { approximateOnGpu, programFor } from "./approximate/approximate.ts";
import { Queue } from "./queue.ts";
import { sampleOnGpu } from "./sample.ts";
import { MAX_KERNEL_SPINS } from "./shape.ts";
import { GPU_AXES, countPartsOnGpu, sumPartsOnGpu } from "./sum-parts.ts";
import { sumOnGpu } from "./sum.ts";

export interface GpuDevice extends Device {
  software: boolean;
  isLost(): boolean;
}

/** Enough for a batch of large models to fill a large card. */
const MAX_BUFFER_BYTES = 2 ** 30;

/** The kernels stay within WebGPU's default limits and use no optional feature. Larger buffers only hold more models. */
export async function gpuDevice(webgpu: GPU, adapter: GPUAdapter): Promise<GpuDevice> {
  const { vendor, architecture, device, description, isFallbackAdapter: software } = adapter.info;
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const bytes =
    2 ** Math.floor(Math.log2(Math.min(maxBufferSize, maxStorageBufferBindingSize, MAX_BUFFER_BYTES)));
  const requiredLimits = software ? {} : { maxBufferSize: bytes, maxStorageBufferBindingSize: bytes };
  const queue = new Queue(await adapter.requestDevice({ requiredLimits }), webgpu);
  return {
    backend: "gpu",
    name: [device || vendor, description || architecture].filter(Boolean).join(", ") || "WebGPU",
    software,
    grain: software ? CPU_GRAIN : CARD_GRAIN,
    isLost: () => queue.lost !== undefined,
    // A block or a sample is never split between submissions, so it must take well under a second.
    blockSpins: software ? 24 : 30,
    sampleSpins: software ? 26 : MAX_KERNEL_SPINS,
    axes: GPU_AXES,
    sum: (blocks) => sumOnGpu(queue, blocks),
    sumParts: (tiling, weighing, parts) => sumPartsOnGpu(queue, tiling, weighing, parts),
    countParts: (tiling, bins, parts) => countPartsOnGpu(queue, tiling, bins, parts),
    holds: (trial) => Math.max(...Object.values(programFor(trial).words)) <= queue.bufferWords,
    approximate: (trials) => approximateOnGpu(queue, trials),
    sample: (cell, samples) => sampleOnGpu(queue, cell, samples),
  };
}
