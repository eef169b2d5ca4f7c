// What the page and its workers say to each other.

import type { Backend } from "alphafield";
import type { jobs } from "./worker/jobs.ts";

export type JobName = keyof typeof jobs;
export type Input<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type Output<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;

export interface Context<Part = never> {
  /** For the library's calls. */
  hooks: { signal: AbortSignal; onProgress: (fraction: number) => void };
  /** Runs a call on the device that the visitor chose, or on another if that is lost. Small work is quicker on the CPU. */
  onDevice: <Result>(isSmall: boolean, call: (backend: Backend) => Promise<Result>) => Promise<Result>;
  /** Sends what is known so far. */
  show: (part: Part) => void;
}

export type Part<Name extends JobName> = (typeof jobs)[Name] extends (
  input: never,
  context: Context<infer Each>,
) => unknown
  ? Each
  : never;

export type Request = { name: JobName; input: unknown; backend: Backend } | "abort";

export type Reply =
  | { kind: "progress"; value: number }
  | { kind: "remark" | "failed"; value: string }
  | { kind: "part" | "done"; value: unknown }
  | { kind: "aborted" };
