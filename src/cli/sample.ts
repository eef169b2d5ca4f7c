import type { Command } from "commander";
import { placed } from "../errors.ts";
import { EXACT_METHODS } from "../exact/choose.ts";
import { parseNumber } from "../formats/numbers.ts";
import { sample, type SampleOptions } from "../solve/sample.ts";
import { loadModel, withModel, type ModelFlags } from "./models.ts";
import { withComputing, withLaw } from "./options.ts";
import { labelText, print, watch } from "./terminal.ts";

interface Flags extends Omit<SampleOptions, "evidence">, ModelFlags {
  json?: boolean;
}

export function addSample(program: Command): void {
  const command = program
    .command("sample")
    .description("print exact, independent draws from a model as CSV")
    .option("--rows <count>", "the number of draws (default 1; 1e6 is fine)", parseNumber)
    .option("--method <name>", `${EXACT_METHODS.join(", ")} (default auto)`);

  withComputing(withModel(withLaw(command))).action(async (path: string, { json, ...flags }: Flags) => {
    const { model, place, remarks, rest: options } = await loadModel("sample", path, flags);
    const result = await watch((hooks) => sample(model, { ...options, ...hooks })).catch((error: unknown) => {
      throw placed(place, error);
    });
    result.warnings.unshift(...remarks);
    if (json) return print([JSON.stringify(result)]);

    const { csvOf } = await import("../formats/csv.ts");
    const header = result.labels.map((label) => (typeof label === "number" ? label : labelText(label)));
    function* lines() {
      yield csvOf([header]).slice(0, -1);
      for (const row of result.rows) yield row.join();
    }
    await print(lines());
  });
}
