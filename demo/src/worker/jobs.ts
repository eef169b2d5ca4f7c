// All that the page asks of the library.

import {
  FORMATS,
  devices,
  draw,
  figure2,
  fit,
  sample,
  sweep,
  toCsv,
  type AnySweepResult,
  type FitOptions,
  type SweepSpec,
} from "alphafield";
import type { Context } from "../protocol.ts";
import { approximate, lawOf, solveModel } from "./explore.ts";
import { about, bytesOf } from "./files.ts";

/** Rows that are drawn from a random model. */
export interface Example {
  spec: SweepSpec;
  rows: number;
}

async function rowsOf({ spec, rows }: Example) {
  const drawn = await sample(draw(spec), { rows, backend: "cpu" });
  return drawn.rows;
}

export const jobs = {
  survey: async () => ({ ...(await devices()), formats: FORMATS }),

  lawOf,
  solveModel,
  approximate,

  figure1: (spec: SweepSpec, { hooks, onDevice, show }: Context<AnySweepResult>) =>
    onDevice(false, (backend) => sweep("figure1", { ...spec, ...hooks, backend, onPartial: show })),
  figure2: async () => figure2(),

  fit: ({ data, options }: { data: File | Example; options: FitOptions }, { hooks, onDevice }: Context) =>
    about(data instanceof File ? data : undefined, async () => {
      const rows = data instanceof File ? await bytesOf(data) : await rowsOf(data);
      return onDevice(false, (backend) => fit(rows, { ...options, ...hooks, backend }));
    }),

  toCsv: async (json: Blob) => new Blob([await toCsv(JSON.parse(await json.text()))], { type: "text/csv" }),
};
