import { tmpdir } from "node:os";
import { ADAPTER_OPTIONS } from "./platform.ts";

/** Guards against hostile shaders stop loops from unrolling, which halves the speed of some kernels. Only ours run here. */
const UNGUARDED = "enable-dawn-features=disable_robustness";

/** Loads Dawn, which throws if its binary is missing, and asks it for an adapter. */
export async function askDawn(): Promise<{ webgpu: GPU; adapter: GPUAdapter | null }> {
  const linux = process.platform === "linux";
  // Mesa complains without it, and batch jobs and containers rarely set it.
  if (linux) process.env.XDG_RUNTIME_DIR ??= tmpdir();
  const { create } = await import("webgpu");
  const webgpu = create([UNGUARDED, ...(linux ? ["backend=vulkan"] : [])]);
  return { webgpu, adapter: await webgpu.requestAdapter(ADAPTER_OPTIONS) };
}

export type Finding = "no-dawn" | "no-adapter" | "software" | "hardware";
