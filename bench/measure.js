import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Once the timed calls have taken this long, there are no more. */
const ENOUGH_SECONDS = 3;

/** The best of up to three warm calls, from the call to the result. */
export async function bestSeconds(call, repeats = 3) {
  await call();
  let best = Infinity;
  for (let k = 0; k < repeats && (k === 0 || k * best < ENOUGH_SECONDS); k++) {
    const start = performance.now();
    await call();
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return best;
}

/** The time of a whole Node process. */
export function processSeconds(args, input) {
  return bestSeconds(() => {
    const { status, stderr } = spawnSync(process.execPath, args, { input, encoding: "utf8" });
    if (status !== 0) throw new Error(stderr);
  }, 15);
}

export const CLI = pathOf("../dist/cli.js");

/** The best rate that a baseline prints over `runs` runs, or undefined if it cannot run on that backend. */
export function baselineRate(backend, [script, ...args], runs = 1) {
  const env = { ...process.env, JAX_PLATFORMS: backend === "gpu" ? "cuda" : "cpu" };
  const python = (...all) => spawnSync(process.env.PYTHON ?? "python3", all, { env, encoding: "utf8" });
  // PyTorch would fall back to the CPU in silence, and flatter the ratio.
  const guard = script.includes("torch") ? [["-c", "import torch; torch.zeros(1, device='cuda')"]] : [];
  const commands = Array.from({ length: runs }, () => [pathOf(`baselines/${script}`), ...args.map(String)]);
  const rates = [];
  for (const command of [...guard, ...commands]) {
    const { status, stdout, stderr, error } = python(...command);
    if (status !== 0) {
      console.error(`${script} did not run: ${error?.message ?? stderr.trim().split("\n").at(-1)}`);
      return undefined;
    }
    for (const [, rate] of stdout.matchAll(/(\S+) (?:states|samples|models)\/s/g)) rates.push(Number(rate));
  }
  return Math.max(...rates);
}
