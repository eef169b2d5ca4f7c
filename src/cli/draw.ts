import type { Command } from "commander";
import { InputError } from "../errors.ts";
import { parseNumber } from "../formats/numbers.ts";
import { drawerFor } from "../sweeps/draw.ts";
import { ENSEMBLE_FIELDS, MEASURE_FIELDS } from "../sweeps/spec/fields.ts";
import type { Preset, SweepSpec } from "../sweeps/spec/spec.ts";
import { withFields } from "./options.ts";
import { parseCells, readSpec, withSpec } from "./specs.ts";
import { print } from "./terminal.ts";

interface Flags extends SweepSpec {
  sample: string;
  json?: boolean;
}

export function addDraw(program: Command): void {
  const command = program
    .command("draw")
    .description("print samples of one cell of a sweep as model files, one a line");
  withFields(withSpec(command), { ...ENSEMBLE_FIELDS, ...MEASURE_FIELDS })
    .option("--sample <index>", "counted from 0, or from:to with both ends included", "0")
    .option("--json", "the output is JSON in any case")
    .action(async (argument: string | undefined, { sample, json: _, ...flags }: Flags) => {
      const [[spec], options] = [await readSpec(argument), await parseCells(flags)];
      const [from, to] = parseSamples(sample);
      const draw = drawerFor(spec as SweepSpec | Preset, options);
      function* lines() {
        for (let index = from; index <= to; index++) yield JSON.stringify(draw(index));
      }
      await print(lines());
    });
}

function parseSamples(text: string): [number, number] {
  const ends = text.split(":").map(parseNumber);
  const [from, to = from] = ends as number[];
  if (ends.length > 2 || !ends.every(Number.isSafeInteger) || from < 0 || to < from) {
    throw new InputError(
      `sample is "${text}", but must be a whole number from 0 up, or a rising range from:to`,
    );
  }
  return [from, to];
}
