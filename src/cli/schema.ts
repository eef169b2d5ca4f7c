import type { Command } from "commander";
import { specSchema } from "../sweeps/spec/fields.ts";
import { print } from "./terminal.ts";

export function addSchema(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of a sweep's spec, for editors")
    .action(() => print([JSON.stringify(specSchema(), undefined, 2)]));
}
