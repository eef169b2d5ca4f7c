import type { Device } from "../device.ts";
import { approximateOnGpu } from "./approximate.ts";
import { Queue } from "./queue.ts";
import { sampleOnGpu } from "./sample.ts";
import { MAX_KERNEL_SPINS } from "./shape.ts";
import { GPU_AXES, countPartsOnGpu, sumPartsOnGpu } from "./sum-parts.ts";
import { sumOnGpu } from "./sum.ts";

export interface GpuDevice extends Device {
  software: boolean;
  isLost(): boolean;
}

/** The kernels stay within WebGPU's default limits and use no optional feature. */
export async function gpuDevice(webgpu: GPU, adapter: GPUAdapter): Promise<GpuDevice> {
  const { vendor, architecture, device, description, isFallbackAdapter: software } = adapter.info;
  const queue = new Queue(await adapter.requestDevice(), webgpu);
  return {
    backend: "gpu",
    name: [device || vendor, description || architecture].filter(Boolean).join(", ") || "WebGPU",
    software,
    isLost: () => queue.lost !== undefined,
    // A block or a sample is never split between submissions, so it must take well under a second.
    blockSpins: software ? 24 : 30,
    sampleSpins: software ? 26 : MAX_KERNEL_SPINS,
    axes: GPU_AXES,
    sum: (blocks) => sumOnGpu(queue, blocks),
    sumParts: (tiling, weighing, parts) => sumPartsOnGpu(queue, tiling, weighing, parts),
    countParts: (tiling, bins, parts) => countPartsOnGpu(queue, tiling, bins, parts),
    approximate: (method, problems) => approximateOnGpu(queue, method, problems),
    sample: (cell, samples) => sampleOnGpu(queue, cell, samples),
  };
}
