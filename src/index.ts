export type { Backend } from "./devices/choose.ts";
export { devices, type Survey } from "./devices/survey.ts";
export { InputError } from "./errors.ts";
export { parseDocuments, type Parsed } from "./formats/documents.ts";
export type { AnyModelFile, EvidenceFile, Label, ModelFile, Vartype } from "./formats/model-file.ts";
export { readEvidence, readModels, type Format, type ReadOptions } from "./formats/read.ts";
export type { Reading } from "./formats/readers/reader.ts";
export { toMar, toPr } from "./formats/uai-results.ts";
export type { Axis } from "./formats/validate.ts";
export type { JobOptions, Provenance } from "./jobs/job.ts";
export type { Tuning } from "./methods/approximate/approximation.ts";
export type { ApproximationName } from "./methods/approximate/approximations.ts";
export type { DensityEntry } from "./methods/enumerate/binning.ts";
export type { ObservableName } from "./methods/score.ts";
export type { LawSettings } from "./models/law.ts";
export { divergence, type DivergenceOptions } from "./solve/divergence.ts";
export type { Extra } from "./solve/extras.ts";
export { sample, type Sample, type SampleOptions } from "./solve/sample.ts";
export type {
  AnySolution,
  ApproximateSolution,
  ExactSolution,
  Solution,
  State,
  UnconvergedSolution,
} from "./solve/solution.ts";
export type { BatchOptions, Method, SolveOptions } from "./solve/options.ts";
export { solve, solveBatch } from "./solve/solve.ts";
export { draw, type DrawOptions } from "./sweeps/draw.ts";
export { figure2, type Figure2, type Figure2Options } from "./sweeps/figure2.ts";
export type { Axes } from "./sweeps/grid.ts";
export type { Preset, Reference, ResolvedSpec, SweepSpec } from "./sweeps/spec.ts";
export type { Statistics } from "./math/summary.ts";
export { sweep, type CellResult, type SweepOptions, type SweepResult } from "./sweeps/sweep.ts";
