import { InputError, devices, type Backend } from "alphafield";
import type { Context, Reply, Request } from "../protocol.ts";
import { jobs } from "./jobs.ts";

const PROGRESS_MS = 100;

const send = (reply: Reply) => postMessage(reply);

let controller = new AbortController();

async function usable(asked: Backend, isSmall: boolean): Promise<Backend> {
  if (asked === "cpu" || (asked === "auto" && isSmall)) return "cpu";
  const { gpu } = await devices();
  return !gpu.available || (asked === "auto" && gpu.software) ? "cpu" : asked;
}

function contextFor(asked: Backend, signal: AbortSignal): Context<unknown> {
  let toldAt = performance.now();
  function onProgress(value: number): void {
    if (performance.now() - toldAt < PROGRESS_MS) return;
    toldAt = performance.now();
    send({ kind: "progress", value });
  }
  return {
    hooks: { signal, onProgress },
    show: (value) => send({ kind: "part", value }),
    async onDevice(isSmall, call) {
      // The library opens a lost GPU again. If that fails too, the CPU takes over.
      for (let losses = 0; ; losses++) {
        const backend = losses < 2 ? await usable(asked, isSmall) : "cpu";
        try {
          return await call(backend);
        } catch (error) {
          if (backend === "cpu" || signal.aborted || error instanceof InputError) throw error;
          send({
            kind: "remark",
            value: `${(error as Error).message}, so the work began again${losses > 0 ? " on the CPU" : ""}`,
          });
        }
      }
    },
  };
}

async function serve({ name, input, backend }: Exclude<Request, "abort">): Promise<void> {
  const { signal } = (controller = new AbortController());
  const job = jobs[name] as (input: unknown, context: Context<unknown>) => Promise<unknown>;
  try {
    send({ kind: "done", value: await job(input, contextFor(backend, signal)) });
  } catch (error) {
    send(signal.aborted ? { kind: "aborted" } : { kind: "failed", value: (error as Error).message });
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) =>
  data === "abort" ? controller.abort() : void serve(data),
);
