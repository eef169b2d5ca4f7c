import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../errors.ts";
import type * as Plots from "../plots/index.ts";
import type { AnySolution } from "../solve/solution.ts";
import { writeWhole } from "../store/atomic.ts";
import type { AnySweepResult } from "../sweeps/results/result.ts";
import type { FigureOptions } from "../sweeps/spec/spec.ts";
import { print, remark } from "./terminal.ts";

export type Draw = (plots: typeof Plots, document: Document) => SVGSVGElement;

/** Pixels to a unit of the SVG, which suits print. */
const ZOOM = 3;

const SANS_SERIF = process.platform === "linux" ? "DejaVu Sans" : "Arial";

/** The plotting libraries take longer to load than a small job takes to run, so they wait until here. */
async function render(path: string, draw: Draw): Promise<string | Uint8Array> {
  const [plots, { parseHTML }] = await Promise.all([import("../plots/index.ts"), import("linkedom")]);
  const svg = `${draw(plots, parseHTML("<html></html>").document).outerHTML}\n`;
  if (!/\.png$/i.test(path)) return svg;
  const { Resvg } = await import("@resvg/resvg-js").catch(() => {
    throw new InputError(
      "PNG needs the optional npm package @resvg/resvg-js: run `npm install --include=optional`, or draw SVG",
    );
  });
  return new Resvg(svg, { fitTo: { mode: "zoom", value: ZOOM }, font: { defaultFontFamily: SANS_SERIF } })
    .render()
    .asPng();
}

export async function writeFigure(path: string, draw: Draw, announce: boolean): Promise<void> {
  await writeFile(path, await render(path, draw));
  if (announce) await print(["", `The figure is in ${path}`]);
}

interface Keeping extends FigureOptions {
  png?: boolean;
  /** Makes a remark of a figure that cannot be drawn. */
  lenient?: boolean;
}

/** Draws a folder's figures in it, and returns their paths. */
export async function keepFigures(
  folder: string,
  result: AnySweepResult | AnySolution[],
  { png, lenient, ...options }: Keeping,
): Promise<string[]> {
  const figures: [string, Draw][] = Array.isArray(result)
    ? [["solutions", (plots, document) => plots.plotSolutions(result, document)]]
    : (["errors", "observables"] as const)
        .filter((show) => result.spec[show === "errors" ? "methods" : show].length > 0)
        .map((show) => [show, (plots, document) => plots.plotSweep(result, document, { ...options, show })]);
  const paths: string[] = [];
  for (const [name, draw] of figures) {
    for (const path of (png ? ["svg", "png"] : ["svg"]).map((extension) =>
      join(folder, `${name}.${extension}`),
    )) {
      try {
        await writeWhole(path, await render(path, draw));
        paths.push(path);
      } catch (error) {
        if (!lenient || !(error instanceof InputError)) throw error;
        remark(`note: there is no ${path}: ${error.message}`);
      }
    }
  }
  return paths;
}
