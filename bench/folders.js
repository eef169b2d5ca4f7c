// Work that keeps its pieces in a folder.

import { spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { draw, sweep } from "alphafield";
import { CLI } from "./measure.js";

export async function inNewFolder(work) {
  const out = await mkdtemp(join(tmpdir(), "alphafield-"));
  try {
    return await work(out);
  } finally {
    await rm(out, { recursive: true });
  }
}

export const stored = (spec, options) => ({
  units: options.samples,
  unit: "samples",
  call: (backend) => inNewFolder((out) => sweep(spec, { ...options, backend, out })),
});

/** A whole process that enumerates, and the same when it is killed halfway and run again. */
export function killedAndResumed(n) {
  const name = `dense N=${n}, whole process`;
  const input = JSON.stringify(draw({ n, scaled: true, alpha: 0.3, offset: 2 * n }));
  const run = (backend, more, timeout) =>
    spawnSync(
      process.execPath,
      [CLI, "solve", "-", "--json", "--method=enumerate", `--backend=${backend}`, ...more],
      {
        input,
        timeout,
        killSignal: "SIGKILL",
      },
    );
  let milliseconds;
  function unbroken(backend) {
    const start = performance.now();
    const { stdout } = run(backend, []);
    milliseconds = performance.now() - start;
    return JSON.parse(stdout);
  }
  const broken = (backend) =>
    inNewFolder((out) => {
      if (!run(backend, ["--out", out], Math.ceil(milliseconds / 2)).signal)
        throw new Error("it was not killed");
      return JSON.parse(run(backend, ["--out", out]).stdout);
    });
  const size = { units: 2 ** n, unit: "states" };
  return [
    { name, ...size, call: unbroken },
    { name: `${name}, killed`, ...size, call: broken, within: [1.2, name] },
  ];
}
