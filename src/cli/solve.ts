import type { Command } from "commander";
import { writeFile } from "node:fs/promises";
import { InputError } from "../errors.ts";
import { parseNumber } from "../formats/numbers.ts";
import { toMar, toPr } from "../formats/uai-results.ts";
import { METHODS, REPORTS, isInexact, type BatchOptions } from "../solve/options.ts";
import { solveBatch } from "../solve/solve.ts";
import { writeFigure } from "./figures.ts";
import { checkFigurePath, checkWritable } from "./files.ts";
import { loadModels, withModel, type ModelFlags } from "./models.ts";
import { withComputing, withLevel, withTuning } from "./options.ts";
import { solutionTable } from "./solution-table.ts";
import { jsonOf, print, printable, watch } from "./terminal.ts";

interface Flags extends Omit<BatchOptions, "evidence">, ModelFlags {
  json?: boolean;
  plot?: string;
  mar?: string;
  pr?: string;
}

export function addSolve(program: Command): void {
  const command = program
    .command("solve")
    .description("the marginals, logZ and energies of a model; options override the file")
    .option("--method <name>", `${METHODS.join(", ")} (default auto)`)
    .option("--alpha <axis>", "α (default 1, Boltzmann); an axis is a value, a list a,b,c or from:to:step")
    .option("--q <axis>", "Tsallis's q = (1 + α)/2, in place of --alpha")
    .option("--beta <axis>", "inverse temperature (default 1)");

  withComputing(withTuning(withModel(withLevel(command))))
    .option("--index <number>", "the α′ of projection, for a model small enough to enumerate", parseNumber)
    .option("--tolerance <number>", "gibbs and auto sample until no error bar is larger", parseNumber)
    .option("--time-limit <seconds>", "or until about this long has passed (default 60)", parseNumber)
    .option("--with <list>", `more to report: ${REPORTS.join(", ")}`)
    .option(
      "--states <count>",
      "report this many of the lowest states, and the number of ground states",
      parseNumber,
    )
    .option("--plot <file>", "draw the curves against α or β, and any density of states, as SVG")
    .option("--mar <file>", "write the marginals in UAI's .MAR format")
    .option("--pr <file>", "write log₁₀ Z in UAI's .PR format")
    .action(solveFile);
}

async function solveFile(path: string, { json, plot, mar, pr, ...flags }: Flags): Promise<void> {
  const { readings, rest: options } = await loadModels(path, flags);
  if (plot) await checkFigurePath(plot);
  if (plot && readings.length > 1)
    throw new InputError(`--plot draws one model, but there are ${readings.length}`);
  if (mar) await checkWritable(mar, [path, flags.evidence, pr, plot]);
  if (pr) await checkWritable(pr, [path, flags.evidence, plot]);
  if (pr && isInexact(options.method)) throw new InputError("--pr needs an exact method");

  if (pr) options.with = `${String(options.with ?? "")},logZ`;
  const models = readings.map(({ model }) => model);
  const places = readings.map(({ place }) => place);
  const solutions = await watch((hooks) => solveBatch(models, { ...options, ...hooks, places }));

  function* lines() {
    for (const [k, solution] of solutions.entries()) {
      const { place, remarks, maximized } = readings[Math.floor((k * readings.length) / solutions.length)];
      solution.warnings.unshift(...remarks);
      if (json) {
        yield solution.labels.length > 10_000 ? jsonOf(solution) : JSON.stringify(solution);
        continue;
      }
      if (readings.length > 1) yield `model   ${printable(place)}`;
      yield* solutionTable(solution, maximized);
      if (solutions.length > 1) yield "";
    }
  }
  // The files go first, since a reader such as `head` may end the process. The numbers still go out if they fail.
  try {
    if (mar) await writeFile(mar, toMar(solutions));
    if (pr) await writeFile(pr, toPr(solutions));
  } finally {
    await print(lines());
  }
  if (plot) await writeFigure(plot, (plots, document) => plots.plotSolutions(solutions, document), !json);
}
