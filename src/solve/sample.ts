import { InputError } from "../errors.ts";
import { EXACT_METHODS, type ExactMethod } from "../exact/choose.ts";
import { evidenceKey } from "../formats/check-model.ts";
import type { AnyModelFile, EvidenceFile, Label } from "../formats/model-file.ts";
import { jobKeys, lawKeys, oneOf, record, validate, whole } from "../formats/validate.ts";
import { Job, type JobOptions, type Provenance } from "../jobs/job.ts";
import type { LawSettings } from "../models/law.ts";
import { GO_AHEAD, assign, deviceOf, start } from "./assignment.ts";
import { about, checkOutput, exactExtremes, resolveFloors, subjectOf, valueOf } from "./subject.ts";

/** The law's settings and the evidence override the model's. */
export interface SampleOptions extends LawSettings, JobOptions {
  /** Default 1. */
  rows?: number;
  /** Default 0. */
  seed?: number;
  method?: ExactMethod;
  evidence?: EvidenceFile;
}

export interface Sample extends Provenance {
  method: "enumerate" | "eliminate";
  labels: Label[];
  /** One value for each variable in each row. */
  rows: number[][];
}

const schema = record({
  rows: whole(1),
  seed: whole(0),
  method: oneOf(EXACT_METHODS),
  ...lawKeys,
  evidence: evidenceKey,
  ...jobKeys,
});

/** Independent, exact draws from a model's distribution. */
export async function sample(model: AnyModelFile, options: SampleOptions = {}): Promise<Sample> {
  const {
    rows = 1,
    seed = 0,
    method = "auto",
    evidence,
    alpha,
    q,
    beta,
    offset,
    floor,
  } = validate(schema, options, "the options");
  const job = new Job(options);
  const subject = subjectOf(model, [{ alpha, q, beta, offset, floor }], evidence);
  const { reduction, labels, vartype } = subject;
  checkOutput("the rows", rows * Math.max(labels.length, 1));
  await resolveFloors(subject, exactExtremes(job));
  const [law] = subject.laws;
  const n = reduction.model.cardinalities.length;

  async function drawBy(method: ExactMethod, cure: string): Promise<Sample> {
    const assignment = await assign(job, subject, [], method, cure);
    const { solver } = assignment;
    await start(job, [assignment], options.method === "enumerate" ? undefined : GO_AHEAD);
    const states = await solver.draw(law, rows, seed);
    if (!states) {
      const cause =
        "elimination cannot draw from it, since its weights are too far from any Boltzmann distribution's";
      if (method === "eliminate") throw new InputError(`${cause}: choose the method enumerate`);
      return drawBy("enumerate", `${cause}, so raise the offset or the floor`);
    }
    const valuesIn = (row: number) =>
      reduction.complete(states, row * n).map((state) => valueOf(vartype, state));
    const values = Array.from({ length: rows }, (_, row) => valuesIn(row));
    return { method: solver.method, ...job.provenance([], deviceOf(job, solver)), labels, rows: values };
  }
  return about(subject, () => drawBy(method, "exact draws need one of the two"));
}
