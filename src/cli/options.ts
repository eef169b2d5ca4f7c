// Options that several commands share. The library checks their values.

import type { Command } from "commander";
import { parseNumber } from "../formats/numbers.ts";
import {
  BACKEND_FIELD,
  LEVEL_FIELDS,
  SLURM_FIELDS,
  STORE_FIELDS,
  type Field,
} from "../sweeps/spec/fields.ts";

export const flagOf = (key: string): string =>
  `--${key.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** An option for each key of a spec. */
export function withFields(command: Command, fields: Record<string, Field>): Command {
  for (const [key, { takes, help }] of Object.entries(fields)) {
    const flags = takes ? `${flagOf(key)} <${takes}>` : flagOf(key);
    if (takes === "number") command.option(flags, help, parseNumber);
    else if (takes === "option")
      command.option(flags, help, (value, earlier?: string[]) => [...(earlier ?? []), value]);
    else command.option(flags, help);
  }
  return command;
}

export const withLevel = (command: Command): Command => withFields(command, LEVEL_FIELDS);

/** For a command that takes one law. */
export const withLaw = (command: Command): Command =>
  withLevel(
    command
      .option("--alpha <number>", "α (default 1, Boltzmann)", parseNumber)
      .option("--q <number>", "Tsallis's q = (1 + α)/2, in place of --alpha", parseNumber)
      .option("--beta <number>", "inverse temperature (default 1)", parseNumber),
  );

export const withJson = (command: Command): Command =>
  command.option("--json", "print JSON instead of a table");

export const withComputing = (command: Command): Command => withJson(withFields(command, BACKEND_FIELD));

export const withSlurm = (command: Command): Command =>
  withFields(command, SLURM_FIELDS).option("--dry-run", "print Slurm's script, and submit nothing");

export const withStore = (command: Command): Command => withSlurm(withFields(command, STORE_FIELDS));
