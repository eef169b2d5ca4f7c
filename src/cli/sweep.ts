import type { Command } from "commander";
import { parseNumber } from "../formats/numbers.ts";
import { isPreset } from "../sweeps/spec.ts";
import { sweep, type SweepOptions } from "../sweeps/sweep.ts";
import { writeFigure } from "./figures.ts";
import { checkFigurePath } from "./files.ts";
import { readSpec, withComputing, withEnsemble, withTuning } from "./options.ts";
import { sweepTable } from "./sweep-table.ts";
import { print, watch } from "./terminal.ts";

interface Flags extends SweepOptions {
  json?: boolean;
  plot?: string | false;
}

export function addSweep(program: Command): void {
  const command = program
    .command("sweep")
    .description("statistics over random models, and the errors of approximations on them");
  withComputing(withTuning(withEnsemble(command)))
    .option(
      "--reference <name>",
      "the method behind the true means (default: enumerate up to 48 spins, then gibbs)",
    )
    .option("--reference-steps <count>", "its steps (gibbs: 4096)", parseNumber)
    .option("--plot <file>", "write the figure as SVG (a preset writes PRESET.svg by default)")
    .option("--no-plot", "write no figure")
    .action(async (argument: string | undefined, { json, plot, ...options }: Flags) => {
      const spec = await readSpec(argument);
      if (plot) await checkFigurePath(plot);
      const result = await watch((hooks) => sweep(spec, { ...options, ...hooks }));
      // The numbers go out first, so that no trouble with the figure can lose them.
      await print(json ? [JSON.stringify(result)] : sweepTable(result));
      const figure = plot ?? (isPreset(argument) && `${argument}.svg`);
      if (figure) await writeFigure(figure, (plots, document) => plots.plotSweep(result, document), !json);
    });
}
