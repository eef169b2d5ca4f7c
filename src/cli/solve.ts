import type { Command } from "commander";
import type { ModelFile } from "../formats/model-file.ts";
import { parseNumber } from "../formats/numbers.ts";
import { METHODS, solveBatch, type SolveOptions } from "../solve/solve.ts";
import { readDocuments } from "./files.ts";
import { withComputing, withLevel } from "./options.ts";
import { solutionTable } from "./tables.ts";
import { print, printable, watch } from "./terminal.ts";

export function addSolve(program: Command): void {
  const command = program
    .command("solve")
    .description("the means, logZ and energies of a spin model; options override the file")
    .argument("<model>", "a JSON or YAML file, JSON Lines for a batch, or - for standard input")
    .option("--method <name>", `${METHODS.join(", ")} (default auto)`)
    .option("--alpha <number>", "α (default 1, Boltzmann)", parseNumber)
    .option("--q <number>", "Tsallis's q = (1 + α)/2, in place of --alpha", parseNumber)
    .option("--beta <number>", "inverse temperature (default 1)", parseNumber);

  withComputing(withLevel(command)).action(
    async (path: string, { json, ...options }: SolveOptions & { json?: boolean }) => {
      const documents = await readDocuments(path);
      const models = documents.map(({ value }) => value as ModelFile);
      const places = documents.map(({ place }) => place);
      const solutions = await watch((hooks) => solveBatch(models, { ...options, ...hooks, places }));

      function* lines() {
        for (const [k, solution] of solutions.entries()) {
          if (json) yield JSON.stringify(solution);
          else if (solutions.length === 1) yield* solutionTable(solution);
          else yield* [`model   ${printable(places[k])}`, ...solutionTable(solution), ""];
        }
      }
      await print(lines());
    },
  );
}
