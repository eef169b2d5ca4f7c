import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect } from "vitest";

export const CLI = resolve("dist/cli.js");

/** Runs the command in a folder of the calling test file's own. */
export function commandLine() {
  const cwd = mkdtempSync(join(tmpdir(), "alphafield-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const node = (args, options) =>
    spawnSync(process.execPath, args, {
      cwd,
      encoding: "utf8",
      timeout: 100_000,
      maxBuffer: 2 ** 28,
      ...options,
    });
  const run = (command, input, env) =>
    node([CLI, ...(Array.isArray(command) ? command : command.split(" "))], {
      input,
      env: { ...process.env, ...env },
    });
  /** The lines of JSON that a command prints. */
  function results(command, input) {
    const { status, stdout, stderr } = run(
      Array.isArray(command) ? [...command, "--json"] : `${command} --json`,
      input,
    );
    expect(status, stderr).toBe(0);
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }
  return { cwd, node, run, results, write: (name, content) => writeFileSync(join(cwd, name), content) };
}
