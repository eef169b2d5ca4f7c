import { HOW_TO_GET_A_GPU } from "#platform";
import { openGpu } from "./choose.ts";
import { cpuLabel } from "./cpu/cpu.ts";
import type { Absence } from "./platform/platform.ts";

export interface Survey {
  cpu: { name: string };
  /** `auto` never picks a software adapter. */
  gpu: { available: true; name: string; software: boolean; cure?: string } | ({ available: false } & Absence);
}

/** What this machine can compute on, and how to get a missing GPU working. */
export async function devices(): Promise<Survey> {
  const gpu = await openGpu(true);
  return {
    cpu: { name: cpuLabel() },
    gpu:
      "problem" in gpu
        ? { available: false, ...gpu }
        : {
            available: true,
            name: gpu.name,
            software: gpu.software,
            ...(gpu.software && { cure: HOW_TO_GET_A_GPU }),
          },
  };
}
