import type { Command } from "commander";
import { access, constants, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { InputError } from "../errors.ts";
import { isPreset } from "../sweeps/spec.ts";
import { sweep, type SweepOptions, type SweepResult } from "../sweeps/sweep.ts";
import { reasonFor } from "./files.ts";
import { readSpec, withComputing, withEnsemble } from "./options.ts";
import { sweepTable } from "./tables.ts";
import { print, watch } from "./terminal.ts";

interface Flags extends SweepOptions {
  json?: boolean;
  plot?: string | false;
}

export function addSweep(program: Command): void {
  const command = program
    .command("sweep")
    .description("statistics over random models, and the errors of approximations on them");
  withComputing(withEnsemble(command))
    .option("--plot <file>", "write the figure as SVG (a preset writes PRESET.svg by default)")
    .option("--no-plot", "write no figure")
    .action(async (argument: string | undefined, { json, plot, ...options }: Flags) => {
      const spec = await readSpec(argument);
      if (plot) await checkFigurePath(plot);
      const result = await watch((hooks) => sweep(spec, { ...options, ...hooks }));
      // The numbers go out first, so that no trouble with the figure can lose them.
      await print(json ? [JSON.stringify(result)] : sweepTable(result));
      const figure = plot ?? (isPreset(argument) && `${argument}.svg`);
      if (figure) await writeFigure(figure, result, !json);
    });
}

async function checkFigurePath(path: string): Promise<void> {
  if (extname(path).toLowerCase() !== ".svg")
    throw new InputError(`the figure is SVG, so ${path} must end in .svg`);
  await access(dirname(path), constants.W_OK).catch((error: Error) => {
    throw new InputError(`cannot write ${path}: ${reasonFor(error)}`);
  });
}

async function writeFigure(path: string, result: SweepResult, announce: boolean): Promise<void> {
  const [{ plotSweep }, { parseHTML }] = await Promise.all([import("../plots/index.ts"), import("linkedom")]);
  await writeFile(path, `${plotSweep(result, parseHTML("<html></html>").document).outerHTML}\n`);
  if (announce) await print(["", `The figure is in ${path}`]);
}
