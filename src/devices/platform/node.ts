import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { askDawn, type Finding } from "./dawn.ts";
import { SOFTWARE_ONLY, type Absence, type FindAdapter, type StartThread } from "./platform.ts";

const builtFile = (name: string) => fileURLToPath(new URL(name, import.meta.url));

export const cores = availableParallelism;

let model: string | undefined;
export const cpuName = (): string => (model ??= cpus()[0]?.model.trim() || "CPU");

export const startThread: StartThread = (onOutput, onError) => {
  // The caller's own flags, such as --input-type, can be illegal in a worker.
  const worker = new Worker(builtFile("node-worker.js"), { execArgv: [] });
  worker.on("message", onOutput).on("error", onError);
  return {
    send: (task) => worker.postMessage(task),
    keepAlive: (busy) => (busy ? worker.ref() : worker.unref()),
  };
};

export const HOW_TO_GET_A_GPU =
  process.platform === "linux"
    ? "Install the Vulkan loader (libvulkan1 on Debian and Ubuntu) and the card's Vulkan driver, until `vulkaninfo --summary` lists the card. In an NVIDIA container, set NVIDIA_DRIVER_CAPABILITIES=all. VK_DRIVER_FILES can name the driver's ICD file."
    : "Update the graphics driver: Dawn needs Metal on macOS and Direct3D 12 on Windows.";

const NO_DAWN: Absence = {
  problem: "Dawn (the optional npm package webgpu) did not load",
  cure: "Run `npm install --include=optional`. On Linux its binary needs glibc 2.34 and GLIBCXX_3.4.30, or newer.",
};

const NO_ADAPTER: Absence = {
  problem: "WebGPU found no adapter",
  cure: HOW_TO_GET_A_GPU,
};

/** Drivers write to stderr from native code, and a broken one can crash, so a child process looks first. */
async function probe(): Promise<{ finding: Finding; log: string }> {
  const { execFile } = await import("node:child_process");
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [builtFile("dawn-probe.js")],
      { timeout: 60_000 },
      (_error, stdout, stderr) => {
        const finding = (stdout.trim().split("\n").at(-1) || "no-adapter") as Finding;
        resolve({ finding, log: stderr.trim() });
      },
    );
  });
}

let probed: ReturnType<typeof probe> | undefined;

export const findAdapter: FindAdapter = async (allowSoftware) => {
  const { finding, log } = await (probed ??= probe());
  if (finding === "no-dawn") return { ...NO_DAWN, log };
  if (finding === "software" && !allowSoftware) return { problem: SOFTWARE_ONLY, cure: HOW_TO_GET_A_GPU };
  if (finding !== "software" && finding !== "hardware") return { ...NO_ADAPTER, log };
  const { webgpu, adapter } = await askDawn();
  return adapter ? { webgpu, adapter } : NO_ADAPTER;
};
