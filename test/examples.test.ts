// Runs the manual's examples, in order within each page.

import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { afterAll, expect, it } from "vitest";
import { CLI } from "./support/cli.ts";

const top = mkdtempSync(join(tmpdir(), "alphafield-"));
afterAll(() => rmSync(top, { recursive: true }));
mkdirSync(join(top, "node_modules"));
symlinkSync(resolve("."), join(top, "node_modules/alphafield"));
writeFileSync(join(top, "alphafield"), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
  mode: 0o755,
});

const PYTHON = process.env.PYTHON ?? "python3";
const hasPandas = spawnSync(PYTHON, ["-c", "import pandas, pyarrow"]).status === 0;

/** What takes each page's YAML. */
const READERS = {
  "formats.md": "solve",
  "sweeps.md": "sweep --samples 2 --floor 1",
  "manifolds.md": "geometry --at 0,0",
};

const blocksOf = (page) =>
  [...readFileSync(page, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)]
    .map(([, language, code]) => ({ language, code }))
    // Those that install and test are what .ci/run does.
    .filter(({ language, code }) => !/^(npm|sudo) /.test(code) && (language !== "python" || hasPandas));

const pages = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && blocksOf(page).length > 0,
);

it.each(pages)("runs the examples in %s", { timeout: 600_000 }, (page) => {
  const cwd = mkdtempSync(join(top, "page-"));
  cpSync("examples", join(cwd, "examples"), { recursive: true });
  const env = { ...process.env, PATH: `${top}${delimiter}${process.env.PATH}` };
  let printed = "";
  for (const { language, code } of blocksOf(page)) {
    const command = {
      sh: ["bash", "-euo", "pipefail", "-c", code],
      js: [process.execPath, "--input-type=module", "-e", code],
      python: [PYTHON, "-c", code],
      yaml: ["bash", "-c", `alphafield ${READERS[page.replace("docs/", "")]} -`],
      // What the example before it prints.
      text: ["bash", "-c", 'grep -Fxv -f <(echo "$0") ; test $? = 1', printed],
    }[language];
    const { status, stdout, stderr } = spawnSync(command[0], command.slice(1), {
      cwd,
      env,
      input: code,
      encoding: "utf8",
    });
    expect(status, `${code}\n${stdout}\n${stderr}`).toBe(0);
    printed = stdout;
  }
});
