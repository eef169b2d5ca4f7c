import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const read = (path) => readFileSync(path, "utf8");

it("maps the papers to functions and tests that exist", () => {
  const rows = [...read("docs/papers.md").matchAll(/\| `(\S+\.ts)`: `(\S+)` +\| `(\S+)`: "([^"]+)"/g)];
  expect(rows).toHaveLength(read("docs/papers.md").match(/^\| (?!Paper|-)/gm).length);
  const broken = rows.filter(
    ([, file, name, test, title]) =>
      !new RegExp(`\\b${name}\\b`).test(read(join("src", file))) ||
      !read(`test/${test}.test.ts`).includes(`"${title}`),
  );
  expect(broken.map(([row]) => row)).toEqual([]);
});

it("links only to files and headings that exist", () => {
  const pages = [
    "README.md",
    "CHANGELOG.md",
    "examples/README.md",
    "demo/README.md",
    ...readdirSync("docs").map((name) => `docs/${name}`),
  ];
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\p{L}\d -]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor))
          ? []
          : [`${page}: ${link}`];
      }),
    );
  expect(broken).toEqual([]);
});
