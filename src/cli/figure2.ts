import type { Command } from "commander";
import { parseNumber } from "../formats/numbers.ts";
import { figure2, type Figure2, type Figure2Options } from "../sweeps/figure2.ts";
import { writeFigure } from "./figures.ts";
import { checkFigurePath } from "./files.ts";
import { align } from "./tables.ts";
import { print } from "./terminal.ts";

interface Flags extends Figure2Options {
  json?: boolean;
  plot?: string | false;
}

export function addFigure2(program: Command): void {
  program
    .command("figure2")
    .description("the paper's Figure 2: projections of two spins with the bracket 1 + H(x₁ + x₂) + J·x₁x₂")
    .option("--alpha <number>", "α, below 1 (default 0.6)", parseNumber)
    .option("--field <number>", "H (default 0.1)", parseNumber)
    .option("--coupling <axis>", "J (default -0.75:0.95:0.05)")
    .option("--orders <axis>", "the n of each index α′ = 1 − (1 − α)n (default 1:7)")
    .option("--json", "print JSON instead of a table")
    .option("--plot <file>", "write the figure as .svg or .png (default figure2.svg)")
    .option("--no-plot", "write no figure")
    .action(async ({ json, plot = "figure2.svg", ...options }: Flags) => {
      if (plot) await checkFigurePath(plot);
      const result = figure2(options);
      await print(json ? [JSON.stringify(result)] : tableOf(result));
      if (plot) await writeFigure(plot, (plots, document) => plots.plotFigure2(result, document), !json);
    });
}

const tableOf = ({ points }: Figure2) =>
  align([
    ["J", "exact", "mean field", ...Object.keys(points[0].projection).map((n) => `n = ${n}`)],
    ...points.map(({ J, direct, meanField, projection }) => [
      String(J),
      ...[direct, meanField, ...Object.values(projection)].map((mean) => mean.toFixed(6)),
    ]),
  ]);
