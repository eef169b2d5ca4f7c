import type { Workload } from "../devices/choose.ts";
import type { Landscape } from "../methods/enumerate/landscape.ts";
import type { Extremes, Findings, LowestStates, Question } from "../methods/exact.ts";
import { checkPeak, type Law } from "../models/law.ts";

export interface Answer extends Findings {
  /** The estimated relative error of a quadrature, or 0 where there is none. */
  error: number;
  /** Roughly the largest error that float64 can have put into a log weight. */
  rounding: number;
}

/** Thrown when every state is forbidden. Only the caller knows whether evidence is to blame. */
export class NothingAllowed extends Error {}

/** Refuses a landscape that, by the extremes known so far, has no distribution. */
export function checkLandscape({ terrain, law, peak }: Landscape): void {
  if (terrain.top === -Infinity) throw new NothingAllowed();
  checkPeak(law, peak);
}

/** An exact method, made ready for one model. Its job must have been started before it computes. */
export interface Solver {
  method: "enumerate" | "eliminate";
  /** How many answers are best asked for at once. */
  readonly concurrency: number;
  /** Of one answer. May already refuse the law. */
  workload(law: Law, question: Question): Workload;
  /** Most precise at the end where this law needs it. */
  extremes(law: Law): Promise<Extremes>;
  answer(law: Law, question: Question): Promise<Answer>;
  lowestStates(count: number): Promise<LowestStates>;
  /** Independent states, one after another, or nothing if this method cannot draw them. */
  draw(law: Law, rows: number, seed: number): Promise<Int32Array | undefined>;
}

/** The purpose of the random streams of draws. */
export const DRAWS = 2;
