// A study through the command: its spec, its tables and its figures.

import Ajv from "ajv";
import { specSchema } from "alphafield";
import { DOMParser } from "linkedom";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import Papa from "papaparse";
import { expect, it } from "vitest";
import { parse } from "yaml";
import manifest from "../package.json";
import { expectClose } from "./support/backends.ts";
import { commandLine } from "./support/cli.ts";

const { cwd, run, results, write } = commandLine();
const read = (name) => readFileSync(join(cwd, name), "utf8");
const textsIn = (name) =>
  [...new DOMParser().parseFromString(read(name), "image/svg+xml").querySelectorAll("text")].map(
    (node) => node.textContent,
  );

const EXAMPLES = readdirSync("examples").filter((name) => name.endsWith(".yaml"));
const isValid = new Ajv().compile(JSON.parse(run("schema").stdout));

it("keeps the published schema current, with an option for each of its keys", () => {
  expect(JSON.parse(readFileSync("docs/sweep.schema.json", "utf8"))).toEqual(
    JSON.parse(JSON.stringify(specSchema())),
  );
  const options = run("sweep --help")
    .stdout.match(/^ {2}--[a-z-]+/gm)
    .map((flag) => flag.slice(4).replaceAll(/-(.)/g, (_, letter) => letter.toUpperCase()));
  expect([...options, "$schema"].toSorted()).toEqual(
    [...Object.keys(specSchema().properties), "json", "dryRun", "noPlot"].toSorted(),
  );
});

it.each([
  { n: 0 },
  { n: [] },
  { n: 3, graph: "cube" },
  { n: 3, sampels: 2 },
  { cells: [{ n: 3, seed: 1 }] },
  { n: 3, floor: 0 },
  { n: 3, methods: ["magic"] },
])("has the schema refuse %j, as the command does", (spec) => {
  expect([isValid(spec), run("sweep -", JSON.stringify(spec)).status]).toEqual([false, 2]);
});

it.each(EXAMPLES)("runs the example %s, whose figure is beside it", (name) => {
  expect(isValid(parse(readFileSync(join("examples", name), "utf8")))).toBe(true);
  const [{ spec, cells }] = results([
    "sweep",
    resolve("examples", name),
    "--samples",
    "2",
    "--n",
    "12",
    "--out",
    name,
    "--plot",
    "main.svg",
  ]);
  expect([cells.every(({ invalid }) => invalid === 0), isValid(spec)]).toEqual([true, true]);
  expect(textsIn("main.svg")).toContain(spec.title);
  expect(readFileSync(join("examples", name.replace(".yaml", ".svg")), "utf8")).toContain(spec.title);
});

it("ties α to N and β in the explosive example", () => {
  const cells = parse(readFileSync("examples/explosive.yaml", "utf8")).cells.filter(({ alpha }) => alpha);
  expect(cells.length).toBeGreaterThan(40);
  for (const { n, beta, alpha } of cells) expectClose(((1 - alpha) / 2) * n * beta, -1.5, 1e-8);
});

const LABELS = ['=HYPERLINK("x"), 1', "<script>alert(1)</script> &amp; \u00a0]]>", "-1+1", "@a"];

it("writes a summary that says where it came from, as JSON and CSV, with labels as text", () => {
  mkdirSync(join(cwd, "specs"));
  const cells = LABELS.map((label, k) => ({ label, mu: -k }));
  write(
    "specs/study.json",
    JSON.stringify({
      $schema: "any",
      n: 4,
      beta: "0:1",
      cells,
      title: LABELS[1],
      methods: "bp",
      observables: "m,binder",
      samples: 50,
      seed: 7,
      out: "here",
    }),
  );
  const [result] = results("sweep specs/study.json");
  expect(JSON.parse(read("specs/here/summary.json"))).toEqual(result);
  expect(result).toMatchObject({
    format: 1,
    version: manifest.version,
    backend: "cpu",
    device: expect.stringMatching(/thread/),
    spec: { seed: 7 },
  });

  const { data, errors } = Papa.parse(read("specs/here/summary.csv"), {
    header: true,
    dynamicTyping: true,
    skipEmptyLines: true,
  });
  expect([errors, data.length]).toEqual([[], 8]);
  data.forEach((row, k) => {
    const { label, beta, mu, observables, errors, binder } = result.cells[k];
    expect(row).toMatchObject({
      cell: k,
      label: label.replace(/^[=@-]/, "'$&"),
      beta,
      mu: mu + 0,
      absolute: beta === 0,
    });
    expect([row.m2_sd, row.err_bp_mean, row.binder_se]).toEqual([
      observables.m2.sd,
      errors.bp.mean,
      binder.se,
    ]);
  });

  expect(run("plot specs/here --x beta").status).toBe(0);
  for (const name of ["specs/here/errors.svg", "specs/here/observables.svg"]) {
    expect(read(name)).not.toMatch(/<script|&nbsp;|NaN|\]\]>/);
    for (const label of LABELS) expect(textsIn(name)).toContain(label);
  }
  // The spec in the folder resumes it.
  expect(results("sweep specs/here/spec.json --out specs/here")[0].cells).toEqual(result.cells);
});

it("draws bands of 1.96 standard errors, and redraws from the summary alone", () => {
  const [{ cells }] = results("sweep --n 3 --beta 1,2 --observables logZ --samples 40 --out bands");
  const pointsOf = (mark) =>
    new DOMParser()
      .parseFromString(read("bands/observables.svg"), "image/svg+xml")
      .querySelector(`[aria-label="${mark}"] path`)
      .getAttribute("d")
      .match(/,[-\d.]+/g)
      .map((y) => Number(y.slice(1)));
  const [line, band, [cool, cold]] = [
    pointsOf("line"),
    pointsOf("area"),
    cells.map(({ observables }) => observables.logZ),
  ];
  const scale = (cold.mean - cool.mean) / (line[0] - line[1]);
  expectClose((scale * Math.abs(band[0] - band[3])) / 2, 1.96 * cool.se, 1e-3);

  const drawn = read("bands/observables.svg");
  for (const name of ["pieces", "observables.svg"]) rmSync(join(cwd, "bands", name), { recursive: true });
  expect(run("plot bands --png")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/observables.svg\n.*observables.png/),
  });
  expect(read("bands/observables.svg")).toBe(drawn);
  expect(readFileSync(join(cwd, "bands/observables.png")).subarray(1, 4).toString()).toBe("PNG");
  write("bands/summary.json", read("bands/summary.json").replace('"format":1', '"format":2'));
  expect(run("plot bands")).toMatchObject({ status: 2, stderr: expect.stringMatching(/format 2.*upgrade/) });
});

it("merges a folder whose files an editor has saved again, and takes no setting from an edited spec", () => {
  const [{ spec, cells }] = results("sweep --n 3,4 --samples 20 --backend cpu --no-plot --out saved");
  const pieces = readdirSync(join(cwd, "saved/pieces")).map((name) => `saved/pieces/${name}`);
  for (const name of ["saved/spec.json", ...pieces])
    write(name, `\uFEFF${JSON.stringify(JSON.parse(read(name)), undefined, 4).replaceAll("\n", "\r\n")}`);
  expect(results("merge saved --no-plot")).toMatchObject([{ spec, cells }]);

  write("saved/spec.json", `// mine\n${JSON.stringify({ ...spec, floor: 5, seed: 1, title: "Mine" })}`);
  write("saved/pieces/shards.json", "Infinity");
  expect(results("merge saved --no-plot")[0].spec).toEqual({ ...spec, title: "Mine" });
  write("saved/spec.json", JSON.stringify({ ...spec, samples: "20" }));
  expect(run("merge saved")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/spec.json: samples is the text "20".*again/),
  });
});

it("does not pass off a shard as the whole", () => {
  const [part] = results("sweep figure1 --samples 5 --out parts --shard 1/3");
  expect([part.complete, part.cells]).toEqual([false, undefined]);
  for (const command of ["merge parts --json", "plot parts"])
    expect(run(command)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/shards 0, 2 of 3/),
    });
  expect(run("merge nowhere").stderr).toMatch(/nowhere holds no results/);
  expect(existsSync(join(cwd, "figure1.svg"))).toBe(false);
});

it("keeps its numbers when a figure would be too large", () => {
  const { status, stderr } = run("sweep --n 2 --beta 1:101 --mu 0,1 --methods bp --samples 1 --out wide");
  expect([status, stderr, existsSync(join(cwd, "wide/summary.csv"))]).toEqual([
    0,
    expect.stringMatching(/no wide.errors.svg.*101 panels/),
    true,
  ]);
});
