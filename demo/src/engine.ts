import type { Backend } from "alphafield";
import type { Input, JobName, Output, Part, Reply, Request } from "./protocol.ts";

export interface Listener<Name extends JobName> {
  /** `isLatest` is false if another job has been asked for since, and this one finished before it could be stopped. */
  done: (output: Output<Name>, isLatest: boolean) => void;
  failed: (message: string) => void;
  part?: (part: Part<Name>) => void;
  progress?: (fraction: number) => void;
  remark?: (text: string) => void;
}

interface Call {
  request: Request;
  listener: Listener<JobName>;
  stopped?: boolean;
}

/** A job that has not heeded a stop by then is deep in one computation, and its worker is replaced. */
const PATIENCE_MS = 1500;

/** A worker that runs one job at a time. A new job stops the last, and replaces any that is waiting. */
export class Engine {
  private worker: Worker | undefined;
  private running: Call | undefined;
  private waiting: Call | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  run<Name extends JobName>(
    name: Name,
    input: Input<Name>,
    backend: Backend,
    listener: Listener<Name>,
  ): void {
    this.stop();
    this.waiting = { request: { name, input, backend }, listener: listener as Listener<JobName> };
    if (!this.running) this.next();
  }

  stop(): void {
    this.waiting = undefined;
    if (!this.running || this.running.stopped) return;
    this.running.stopped = true;
    this.worker!.postMessage("abort" satisfies Request);
    this.deadline = setTimeout(() => this.replace(), PATIENCE_MS);
  }

  private next(): void {
    clearTimeout(this.deadline);
    [this.running, this.waiting] = [this.waiting, undefined];
    if (this.running) (this.worker ??= this.start()).postMessage(this.running.request);
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker/main.ts", import.meta.url), { type: "module" });
    worker.addEventListener(
      "message",
      ({ data }: MessageEvent<Reply>) => worker === this.worker && this.hear(data),
    );
    worker.addEventListener("error", ({ message }) => {
      const call = this.running;
      this.replace();
      if (call && !call.stopped) call.listener.failed(message || "the solver could not be loaded");
    });
    return worker;
  }

  private replace(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.next();
  }

  private hear(reply: Reply): void {
    const { listener, stopped } = this.running!;
    if (reply.kind === "done" || reply.kind === "failed" || reply.kind === "aborted") this.next();
    if (reply.kind === "done") listener.done(reply.value as never, !stopped);
    if (stopped) return;
    if (reply.kind === "failed") listener.failed(reply.value);
    if (reply.kind === "part") listener.part?.(reply.value as never);
    if (reply.kind === "progress") listener.progress?.(reply.value);
    if (reply.kind === "remark") listener.remark?.(reply.value);
  }
}
