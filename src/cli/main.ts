#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { InputError } from "../errors.ts";
import { addBayes } from "./bayes.ts";
import { addDevices } from "./devices.ts";
import { addDraw } from "./draw.ts";
import { addFigure2 } from "./figure2.ts";
import { addFit } from "./fit.ts";
import { addGeometry } from "./geometry.ts";
import { addMerge } from "./merge.ts";
import { addPlot } from "./plot.ts";
import { addSample } from "./sample.ts";
import { addSchema } from "./schema.ts";
import { addScore } from "./score.ts";
import { addSolve } from "./solve.ts";
import { addSweep } from "./sweep.ts";
import { remark } from "./terminal.ts";

const program = new Command("alphafield")
  .description(description)
  .version(version)
  .showSuggestionAfterError(false)
  .exitOverride();
for (const add of [
  addSolve,
  addSample,
  addSweep,
  addMerge,
  addPlot,
  addDraw,
  addFigure2,
  addFit,
  addScore,
  addGeometry,
  addBayes,
  addSchema,
  addDevices,
])
  add(program);

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") remark(`error: cannot write the result: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    remark(`error: ${(error as Error).message}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
