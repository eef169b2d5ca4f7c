import type { Command } from "commander";
import type { Bayes, BayesOptions } from "../bayes/bayes.ts";
import { FAMILY_NAMES } from "../manifolds/names.ts";
import { bayes } from "../on-demand.ts";
import { codingLines, loadFamily, readBytes, rowsLine, withData, withFamily } from "./data.ts";
import { writeFigure } from "./figures.ts";
import { checkFigurePath, checkWritable } from "./files.ts";
import { withComputing } from "./options.ts";
import { align, digits, timing } from "./tables.ts";
import { labelText, print, watch } from "./terminal.ts";

interface Flags extends BayesOptions {
  json?: boolean;
  plot?: string;
}

export function addBayes(program: Command): void {
  const command = program
    .command("bayes")
    .description("the posterior under an α-parallel prior, and the projected Bayes estimate")
    .argument("<family>", `${FAMILY_NAMES.join(", ")}, or a file of tied spins`)
    .option("--at <axis>", "the outcomes at which to give the mixture")
    .option("--decimal <name>", "the decimal mark, point or comma, where the file leaves it open")
    .option("--plot <file>", "draw the posterior and the mixture, as .svg or .png");

  withComputing(withData(withFamily(command))).action(
    async (name: string, path: string, { json, plot, ...options }: Flags) => {
      const family = await loadFamily(name);
      if (plot) await Promise.all([checkFigurePath(plot), checkWritable(plot, [path])]);
      const data = await readBytes(path);
      const result = await watch((hooks) => bayes(family, data, { ...options, ...hooks }));
      await print(json ? [JSON.stringify(result)] : bayesTable(result, options.at !== undefined));
      if (plot) await writeFigure(plot, (plots, document) => plots.plotBayes(result, document), !json);
    },
  );
}

function* bayesTable(result: Bayes, listsMixture: boolean): Generator<string> {
  const { parameters, coding, connection, mle, firstOrder, projected, posterior, mixture } = result;
  const show = (value: number | null | undefined, count = 8) =>
    typeof value === "number" ? digits(value, count) : "none";
  yield `prior   ${connection === 0 ? "Jeffreys's" : `α-parallel, at α = ${connection}`}, ${timing(result)}`;
  yield rowsLine(result);
  if (coding) yield* codingLines(coding);
  yield "";
  yield* align([
    ["estimate", "maximum likelihood", "first order", "projected Bayes"],
    ...parameters.map((name, a) => [
      labelText(name),
      show(mle?.[a]),
      show(firstOrder?.[a]),
      show(projected[a]),
    ]),
  ]);
  yield "";
  yield* align([
    ["posterior", "mean", "sd", "2.5%", "median", "97.5%"],
    ...posterior.map(({ mean, sd, median, interval: [low, high] }, a) => {
      // Down to a thousandth of the interval.
      const count = Math.min(Math.max(Math.ceil(Math.log10(Math.abs(median) / (high - low))), 0) + 3, 16);
      return [
        labelText(parameters[a]),
        show(mean, count + 1),
        show(sd, 4),
        ...[low, median, high].map((each) => show(each, count)),
      ];
    }),
  ]);
  if (!listsMixture) return;
  yield "";
  yield* align([
    ["x", "mixture", "projected"],
    ...mixture.outcomes.map((x, k) => [String(x), show(mixture.values[k]), show(mixture.projectedValues[k])]),
  ]);
}
