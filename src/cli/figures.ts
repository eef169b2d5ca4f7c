import { writeFile } from "node:fs/promises";
import type * as Plots from "../plots/index.ts";
import { print } from "./terminal.ts";

/** The plotting libraries take longer to load than a small job takes to run, so they wait until here. */
export async function writeFigure(
  path: string,
  draw: (plots: typeof Plots, document: Document) => SVGSVGElement,
  announce: boolean,
): Promise<void> {
  const [plots, { parseHTML }] = await Promise.all([import("../plots/index.ts"), import("linkedom")]);
  await writeFile(path, `${draw(plots, parseHTML("<html></html>").document).outerHTML}\n`);
  if (announce) await print(["", `The figure is in ${path}`]);
}
