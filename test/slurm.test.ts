import { draw } from "alphafield";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { chooseCard } from "../src/devices/platform/cards.ts";
import { commandLine } from "./support/cli.ts";
import { piecesIn } from "./support/folders.ts";
import { needle } from "./support/models.ts";

const { cwd, run, results, write } = commandLine();

/** Every character that a shell or sbatch could take for something else. */
const AWKWARD = `it's "$(touch injected)" \`touch injected\` #1 %j *;&`;

const onPath = (name, script) => {
  mkdirSync(join(cwd, name), { recursive: true });
  write(join(name, name), `#!/bin/sh\n${script}\n`);
  execFileSync("chmod", ["+x", join(cwd, name, name)]);
  return { PATH: join(cwd, name) + delimiter + process.env.PATH };
};

describe.skipIf(process.platform === "win32")("the script for Slurm", () => {
  const cells = JSON.stringify([{ n: 5, label: AWKWARD }, { n: 6 }]);

  it("runs each shard, whatever its paths and values hold, and is printed without a trace", () => {
    const command = ["sweep", "--cells", cells, "--samples", "4000", "--backend", "cpu"];
    const { stdout: script, status } = run([...command, "--out", AWKWARD, "--slurm", "2", "--dry-run"]);
    expect([status, existsSync(join(cwd, AWKWARD))]).toEqual([0, false]);
    expect(script).toMatch(/^#SBATCH --array=0-1\n[^]*^#SBATCH --requeue$/m);
    expect(script).not.toMatch(/--gres/);
    for (const task of [0, 1])
      expect(
        spawnSync("bash", ["-c", script], { env: { ...process.env, SLURM_ARRAY_TASK_ID: `${task}` } }).status,
      ).toBe(0);
    expect(results(["merge", AWKWARD])[0].cells).toEqual(results(command)[0].cells);
    expect(existsSync(join(cwd, "injected"))).toBe(false);
  });

  it("passes options on, and asks for a card only where it is needed", () => {
    const scriptsWith = (...extras) =>
      results([
        "sweep",
        "figure1",
        "--out",
        "x",
        "--slurm",
        "9",
        "--dry-run",
        ...extras.map((each) => `--sbatch=${each}`),
      ])[0];
    const plain = scriptsWith("-p gpu --time 2:00:00", "--exclusive", "--array=%3");
    for (const script of [plain.array, plain.merge])
      expect(script).toContain("#SBATCH -p 'gpu'\n#SBATCH --time='2:00:00'\n#SBATCH --exclusive\n");
    expect(plain.array).toMatch(/--array=0-8%3\n.*--gres=gpu:1\n/s);
    const own = scriptsWith("--gpus=h100:1");
    expect([own.array.match(/--g(res|pus).*/g), own.merge.match(/--g(res|pus).*/g)]).toEqual([
      ["--gpus='h100:1'"],
      null,
    ]);
  });

  it.each([
    ["--gres=scratch:10", ["--gres='scratch:10,gpu:1'"]],
    ["--gres=scratch:10,gpu:a100:2", ["--gres='scratch:10,gpu:a100:2'"]],
    ["--gres=shard:1", ["--gres='shard:1'"]],
    ["--tres-per-task=gres/gpu:1", ["--tres-per-task='gres/gpu:1'"]],
  ])("gives each task one request for cards under %s, and the merge none", (option, requests) => {
    const [{ array, merge }] = results(`sweep --n 3 --out x --slurm 2 --dry-run --sbatch=${option}`);
    expect([array, merge].map((script) => script.match(/--[gt]res.*/g))).toEqual([requests, null]);
  });

  it.each([
    ["sweep --n 3 --slurm 2", /needs --out/],
    ["sweep --n 3 --dry-run", /is for --slurm/],
    ["sweep --n 3 --slurm 2 --out x --shard 0/2", /leave out --shard/],
    ["sweep --n 3 --slurm 2 --out x --sbatch gpu", /must be an option/],
    ["sweep --n 3 --slurm 2 --out x --sbatch --array=1", /an array of its own/],
    ["sweep --n 3 --slurm 2 --out x\ny --dry-run", /control character/],
    ["sweep --n 3 --potts 3 --methods cumulant --slurm 2 --out x", /cumulant takes/],
  ])("is refused for %j", (command, message) => {
    expect(run(command)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });

  it("reports sbatch's refusal, or its absence", () => {
    const command = "sweep --n 3 --slurm 2 --out refused";
    expect(run(command, "", onPath("sbatch", "echo 'invalid partition' >&2; exit 1")).stderr).toMatch(
      /sbatch refused the job: invalid partition/,
    );
    expect(run(command, "", { PATH: cwd + "/none" }).stderr).toMatch(/sbatch is not on the path/);
  });
});

describe("a task's card", () => {
  const LISTING = "0, GPU-aaaa-1, 00000000:18:00.0\n1, GPU-bbbb-2, 00000000:AB:00.0\n";

  it("is found by its index or its UUID", () => {
    for (const visible of ["1", "1,0", "GPU-bb"])
      expect(chooseCard(visible, LISTING)).toMatchObject({
        isFirst: false,
        environment: { DRI_PRIME: "pci-0000_ab_00_0" },
      });
    expect([
      chooseCard("0", LISTING).isFirst,
      chooseCard("2", LISTING),
      chooseCard("0", LISTING.slice(0, 32)),
    ]).toEqual([true, "unknown", "any"]);
  });

  it.runIf(process.platform === "linux")("is never replaced by another", () => {
    const env = { ...onPath("nvidia-smi", `printf '${LISTING}'`), CUDA_VISIBLE_DEVICES: "1", DRI_PRIME: "" };
    expect(run("sweep --n 3 --backend gpu", "", env)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/cannot be made to open the card 0000:ab:00.0.*ConstrainDevices/),
    });
  });
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `${port}`;
}

describe.runIf(process.env.ALPHAFIELD_SLURM)("on a Slurm cluster", { timeout: 600_000 }, () => {
  const folder = join(cwd, "cluster");
  // Some sites set such defaults, which the user's own options must override.
  const env = { SLURM_CONF: join(folder, "slurm.conf"), SBATCH_TIMELIMIT: "20" };
  const cluster = (verb, ...ports) =>
    execFileSync("test/support/cluster.sh", [verb, folder, ...ports], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  const slurm = (program, ...args) =>
    execFileSync(program, args, { env: { ...process.env, ...env }, encoding: "utf8" });
  const until = (holds) => vi.waitUntil(holds, { timeout: 150_000, interval: 50 });
  const finished = () => until(() => slurm("squeue", "--noheader") === "");
  function submit(args) {
    const { status, stdout, stderr } = run([...args, "--json"], "", env);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  // scancel delivers the signal at once, but for a task of an array it then sends it again.
  const warnOfLimit = (task) =>
    spawnSync("scancel", ["--batch", "--signal=USR1", task], {
      env: { ...process.env, ...env },
      timeout: 3000,
    });
  const summaryOf = (out) => JSON.parse(readFileSync(join(cwd, out, "summary.json"), "utf8"));

  beforeAll(async () => void cluster("start", await freePort(), await freePort()), 120_000);
  afterAll(() => void cluster("stop"), 120_000);

  it.each([
    ["is requeued", (task) => slurm("scontrol", "requeue", task), AWKWARD + " a"],
    ["nears its time limit", warnOfLimit, "limit"],
  ])("merges an array to the result of one process, when a task %s midway", async (_, interrupt, out) => {
    const command =
      "sweep --n 12,16 --alpha 0.3 --floor 1 --methods callen --observables logZ,binder --samples 30000 --backend cpu".split(
        " ",
      );
    // One at a time, so that the first pieces are task 0's.
    const { array, merge, logs } = submit([
      ...command,
      "--out",
      out,
      "--slurm",
      "3",
      "--sbatch=--array=%1",
      `--sbatch=--comment=${AWKWARD}`,
      "--sbatch=-t 30",
    ]);
    for (const job of [array, merge])
      expect(slurm("scontrol", "show", "job", job)).toContain("TimeLimit=00:30:00");
    expect(slurm("scontrol", "show", "job", merge)).toContain(`Comment=${AWKWARD}`);
    await until(() => piecesIn(join(cwd, out)).length > 2);
    interrupt(`${array}_0`);
    await finished();

    expect(slurm("scontrol", "show", "job", `${array}_0`)).toMatch(/JobState=COMPLETED.*Restarts=1/s);
    expect(readFileSync(join(logs, `${array}_0.log`), "utf8")).toMatch(/REQUEUE/);
    expect(readFileSync(join(logs, `merge-${merge}.log`), "utf8")).toMatch(/The results are in/);
    expect(summaryOf(out).cells).toEqual(results(command)[0].cells);
    expect([existsSync(join(cwd, out, "errors.svg")), existsSync(join(cwd, "injected"))]).toEqual([
      true,
      false,
    ]);
  });

  it("takes an enumeration through a second pass, with a card for each task", async () => {
    write("needle.json", JSON.stringify(needle(draw({ n: 25, scaled: true }))));
    const { array, logs } = submit(["solve", "needle.json", "--out", "needle", "--slurm", "2"]);
    expect(slurm("scontrol", "show", "job", `${array}_0`)).toMatch(/TresPerNode=gres.gpu:1/);
    await finished();
    expect(readdirSync(logs).filter((name) => name.startsWith("merge"))).toHaveLength(2);
    const [{ logZ, means }] = results("solve needle.json --method enumerate --backend cpu");
    expect(summaryOf("needle").solutions).toMatchObject([{ logZ, means }]);
  });
});
