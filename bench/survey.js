// Every feature at neighbouring or growing sizes, on inputs that nothing was tuned to. A gap is a size at which a unit of
// work takes much more time or memory than at the size before. Each size has a process of its own, for its peak memory.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bayes, draw, fit, geometry, sample, solve, solveBatch, sweep } from "alphafield";
import { inNewFolder } from "./folders.js";
import { CLI, bestSeconds } from "./measure.js";
import { grid, potts, randomGraph } from "./models.js";

const CLIFF = 1.6;

/** Makes a process write its peak memory, in kilobytes, to descriptor 3. */
const REPORT = `--import=data:text/javascript,import { writeSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

let commandPeak;

const glass = (n, more) => draw({ n, scaled: true, seed: 71, ...more });

const LAWS = {
  "α=0.37, cut-off": { alpha: 0.37 },
  "α=0.999": { alpha: 0.999 },
  "α=1": {},
  "α=1.7, floor": { alpha: 1.7, floor: 0.3 },
  "α=−2.3, cut-off": { alpha: -2.3 },
};

/** `make(size, backend)` gives the call to time. */
function seriesFor(onGpu, folder) {
  const odd = onGpu ? [7, 13, 27, 31, 33, 37] : [7, 13, 19, 23, 27];
  const states = { unit: "state", units: (n) => 2 ** n };
  const each = (unit) => ({ unit, units: (count) => count });
  const solving = (modelOf, options) => (size, backend) => {
    const model = modelOf(size);
    return () => solve(model, { ...options, backend });
  };
  const sweeping = (specOf) => (size, backend) => () => sweep(specOf(size), { backend });
  const command = (args, contentOf) => async (size, backend) => {
    const path = join(folder, "input");
    writeFileSync(path, await contentOf(size));
    return () => {
      const { status, stderr, output } = spawnSync(
        process.execPath,
        [REPORT, CLI, ...args(size, path), "--backend", backend],
        { stdio: ["ignore", "ignore", "pipe", "pipe"] },
      );
      if (status !== 0) throw new Error(String(stderr));
      commandPeak = Number(output[3]);
    };
  };
  const lines = (count, lineAt) => Array.from({ length: count }, (_, k) => lineAt(k)).join("\n");
  const rowsOf = async (n, rows) => (await sample(glass(n), { rows })).rows;
  const scale = onGpu ? 1000 : 1;

  return [
    ...Object.entries(LAWS).map(([name, law]) => ({
      name: `solve, ${name}, by N`,
      ...states,
      sizes: odd,
      make: solving(glass, law),
    })),
    ...["thermodynamics", "density", "correlations"].map((extra) => ({
      name: `solve, α=1, ${extra}, by N`,
      ...states,
      sizes: odd,
      make: solving(glass, { with: extra }),
    })),
    {
      name: "solve, Potts, by N",
      unit: "state",
      units: (n) => 3 ** n,
      sizes: [7, 11, 13, 15],
      make: solving((n) => potts(n, 3), LAWS["α=1.7, floor"]),
    },
    ...["α=1", "α=1.7, floor"].map((name) => ({
      name: `solve, strip of 5, ${name}`,
      ...each("spin"),
      sizes: [500, 5000, 50_000],
      make: solving((n) => grid(n / 5, 5), LAWS[name]),
    })),
    ...["projection", "bp", "cumulant", "gibbs", "approximate"].flatMap((method) => [
      {
        name: `${method}, sparse`,
        ...each("spin"),
        sizes: [310, 3100, 31_000],
        make: solving((n) => randomGraph(n, 3), { method, beta: 0.5 }),
      },
      {
        name: `${method}, dense, by N`,
        unit: "pair",
        units: (n) => n * n,
        sizes: [31, 33, 310],
        make: solving(glass, { method, alpha: 0.99, beta: 0.5 }),
      },
    ]),
    {
      name: "sweep, N=7, by samples",
      ...each("sample"),
      sizes: [1, 1e4, 1e5, 1e6].map((count) => (count > 1 ? count * scale : 1)),
      make: sweeping((samples) => ({ n: 7, alpha: 1.3, floor: 1, samples })),
    },
    {
      name: "sweep of 2^26 states, by N",
      unit: "state",
      units: () => 2 ** 26 * scale,
      sizes: [11, 12, 13, 14, 15, 17, 25, 26],
      make: sweeping((n) => ({ n, alpha: 0.37, samples: 2 ** (26 - n) * scale })),
    },
    {
      name: "solveBatch, N=7",
      ...each("model"),
      sizes: [1000, 10_000, 100_000],
      make: (count, backend) => {
        const models = Array.from({ length: count }, (_, k) => glass(7, { seed: k % 1000 }));
        return () => solveBatch(models, { backend });
      },
    },
    ...[
      { q: 0.9, sizes: [7, 13, 17, 21] },
      { q: 1.2, sizes: [7, 13, 17, 21, 24, 25] },
      { q: 1, sizes: [19, 22, 23, 24, 25, 27] },
    ].map(({ q, sizes }) => ({
      name: `fit, q=${q}, by N`,
      ...states,
      sizes,
      make: async (n, backend) => {
        const rows = await rowsOf(n, 3000);
        return () => fit(rows, { q, backend: n > 24 ? backend : "auto" });
      },
    })),
    {
      name: "geometry, by N",
      ...states,
      sizes: [7, 10, 11, 13, 23],
      make: (n) => () => geometry(glass(n), { alpha: 0.37 }),
    },
    {
      name: "bayes, normal",
      ...each("row"),
      sizes: [13, 1e5, 1e6],
      make: (rows) => () =>
        bayes(
          "normal",
          new Float64Array(rows).map((_, k) => Math.sin(k)),
        ),
    },
    {
      name: "command: solve a chain in COO",
      ...each("line"),
      sizes: [1, 3e4, 3e5],
      make: command(
        (_, path) => ["solve", path, "--format=coo", "--vartype=spin", "--json"],
        (n) => lines(n, (i) => `${i} ${i + 1} ${Math.sin(i).toFixed(5)}`),
      ),
    },
    {
      name: "command: solve JSON Lines",
      ...each("model"),
      sizes: [1, 3e3, 3e4],
      make: command(
        (_, path) => ["solve", path, "--json"],
        (count) => lines(count, (k) => JSON.stringify(glass(7, { seed: k % 1000 }))),
      ),
    },
    {
      name: "command: sample",
      ...each("row"),
      sizes: [1, 1e5, 1e6],
      make: command(
        (rows, path) => ["sample", path, `--rows=${rows}`],
        () => JSON.stringify(glass(13)),
      ),
    },
    {
      name: "command: fit",
      ...each("row"),
      sizes: [100, 1e5, 1e6],
      make: command(
        (_, path) => ["fit", path],
        async (rows) => (await rowsOf(13, rows)).join("\n"),
      ),
    },
  ];
}

const SCRIPT = fileURLToPath(import.meta.url);

export function survey(backend, picked) {
  console.log(`Survey on the ${backend.toUpperCase()}: size, time, time for each unit, and peak memory`);
  for (const { name, unit, units, sizes } of seriesFor(backend === "gpu").filter(picked)) {
    let before = [Infinity, Infinity];
    const cells = sizes.map((size) => {
      const { stdout, stderr, status } = spawnSync(process.execPath, [SCRIPT, backend, name, size]);
      if (status !== 0) throw new Error(String(stderr));
      const [seconds, kilobytes] = JSON.parse(stdout);
      const each = [seconds, kilobytes].map((amount) => amount / units(size));
      const isGap = each.some((amount, k) => amount > CLIFF * before[k]);
      before = each;
      return `${size}: ${seconds.toPrecision(2)} s, ${(1e9 * each[0]).toPrecision(2)} ns, ${Math.round(kilobytes / 1e3)} MB${isGap ? " GAP" : ""}`;
    });
    console.log(`  ${name} (${unit})\n    ${cells.join(" | ")}`);
  }
}

if (process.argv[1] === SCRIPT) {
  const [backend, name, size] = process.argv.slice(2);
  await inNewFolder(async (folder) => {
    const { make } = seriesFor(backend === "gpu", folder).find((each) => each.name === name);
    const call = await make(Number(size), backend);
    const first = await bestSeconds(call);
    // A quick call needs many more rounds before the compiler has settled.
    const seconds = first < 0.1 ? await bestSeconds(call, 0.4 / first) : first;
    console.log(JSON.stringify([seconds, commandPeak ?? process.resourceUsage().maxRSS]));
  });
}
