import type { Command } from "commander";
import { merge } from "../merge.ts";
import { writeFigure } from "./figures.ts";
import { checkFigurePath } from "./files.ts";
import { withJson } from "./options.ts";
import { solutionLines } from "./solve.ts";
import { reportSweep, withFigures, type Output } from "./sweep.ts";
import { print, watch } from "./terminal.ts";

export function addMerge(program: Command): void {
  const command = program
    .command("merge")
    .description("put together the pieces that shards left in a folder, or name the shards that are missing")
    .argument("<folder>", "as given to --out");
  withFigures(withJson(command)).action(async (folder: string, { json, plot }: Output) => {
    if (plot) await checkFigurePath(plot);
    const result = await watch((hooks) => merge(folder, hooks), folder);
    if (!Array.isArray(result)) return reportSweep(result, folder, { json, plot });
    await print(solutionLines(result, [], json));
    if (plot) await writeFigure(plot, (plots, document) => plots.plotSolutions(result, document), !json);
  });
}
