// A captioned grid of panels, as one SVG element.

import * as Plot from "@observablehq/plot";
import type { Layout } from "./layout.ts";

const SVG = "http://www.w3.org/2000/svg";
const PANEL = { width: 260, height: 220 };
const COLUMNS = 4;
const LETTER_WIDTH = 7;

/** The share of its usual width to which a panel may shrink. */
const NARROWEST = 0.7;

/** In the order of their styles. */
export const APPROXIMATIONS_SHOWN = {
  gradient: "gradient (A)",
  callen: "callen (B)",
  projection: "projection",
  bp: "bp",
  cumulant: "cumulant",
  gibbs: "gibbs",
};

/** Standard errors in half of a 95% interval. */
export const BAND = 1.96;

/** Okabe and Ito's colours, which colour-blind readers can tell apart, each with a symbol of its own. */
const STYLES = [
  { colour: "#0072b2", symbol: "times" },
  { colour: "#d55e00", symbol: "square2" },
  { colour: "#009e73", symbol: "circle" },
  { colour: "#cc79a7", symbol: "triangle2" },
  { colour: "#e69f00", symbol: "plus" },
  { colour: "#56b4e9", symbol: "diamond2" },
  { colour: "currentColor", symbol: "asterisk" },
] as const;

/** The symbols shift each time the colours come round again. */
export const styleOf = (series: number) => ({
  colour: STYLES[series % STYLES.length].colour,
  symbol: STYLES[(series + Math.floor(series / STYLES.length)) % STYLES.length].symbol,
});

export interface Panel {
  title: string;
  x: Plot.ScaleOptions;
  y: Plot.ScaleOptions;
  margins?: Pick<Plot.PlotOptions, "marginLeft" | "marginBottom">;
  marks: Plot.Markish[];
}

interface Design extends Layout {
  heading?: string;
  columns?: number;
  size?: typeof PANEL;
  /** Of the series, which are then solid in the key. */
  styles?: readonly { colour: string; symbol: Plot.SymbolType }[];
}

/** Breaks text at spaces, into lines of at most this many letters. */
const wrap = (text: string, letters: number): string[] =>
  text.match(new RegExp(`\\S.{0,${letters}}(?=\\s|$)|\\S+`, "g")) ?? [];

/** Lays out items of these widths like words: where each begins, and how many rows there are with it. */
function flow(widths: number[], width: number): { x: number; rows: number }[] {
  let [x, rows] = [0, 1];
  return widths.map((each) => {
    if (x > 0 && x + each > width) [x, rows] = [0, rows + 1];
    return { x: (x += each) - each, rows };
  });
}

/** `series` names the styles in order. */
export function figure(
  document: Document,
  caption: string,
  series: string[],
  panels: Panel[],
  design: Design = {},
): SVGSVGElement {
  const { heading, styles } = design;
  let { columns = COLUMNS, size = PANEL } = design;
  if (design.width) {
    columns = Math.max(
      Math.min(columns, panels.length, Math.floor(design.width / (NARROWEST * size.width))),
      1,
    );
    size = { ...size, width: Math.floor(design.width / columns) };
  }
  const width = design.width ?? Math.max(Math.min(panels.length, columns), 2) * size.width;
  const places = flow(
    series.map((name) => 32 + LETTER_WIDTH * name.length),
    width,
  );
  const lines = wrap(caption, Math.floor((width - 24) / LETTER_WIDTH));
  const drop = heading ? 24 : 0;
  const keysAt = 22 + drop + (lines.length > 0 ? 6 + 18 * lines.length : -8);
  const top = keysAt - 6 + 20 * (places.at(-1)?.rows ?? 0);
  const height = top + Math.ceil(panels.length / columns) * size.height;
  const svg = element(document, "svg", {
    xmlns: SVG,
    width,
    height,
    viewBox: `0 0 ${width} ${height}`,
    color: "#222",
  });

  // Plot's own legends are HTML, so this one is drawn with marks.
  const keys = series.flatMap((name, k) => {
    const { colour, symbol } = styles?.[k] ?? styleOf(k);
    const [dx, dy] = [places[k].x, keysAt + 20 * (places[k].rows - 1)];
    return [
      Plot.dot([name], {
        frameAnchor: "top-left",
        dx: 20 + dx,
        dy,
        symbol,
        [styles ? "fill" : "stroke"]: colour,
        r: 4,
      }),
      Plot.text([name], { frameAnchor: "top-left", lineAnchor: "middle", dx: 30 + dx, dy, fontSize: 13 }),
    ];
  });
  const line = { frameAnchor: "top-left", lineAnchor: "middle", dx: 16 } as const;
  const titles = [
    Plot.text(heading ? [heading] : [], { ...line, dy: 22, fontSize: 15, fontWeight: "bold" }),
    ...lines.map((text, k) => Plot.text([text], { ...line, dy: 22 + drop + 18 * k, fontSize: 13 })),
  ];
  svg.append(
    element(document, "rect", { width, height, fill: "white" }),
    Plot.plot({ document, width, height: top, margin: 0, marks: [...titles, ...keys] }),
  );

  panels.forEach(({ title, x, y, margins, marks }, k) => {
    const transform = `translate(${(k % columns) * size.width} ${top + Math.floor(k / columns) * size.height})`;
    const group = element(document, "g", { transform });
    group.append(
      Plot.plot({
        document,
        ...size,
        // Each mark gives its own colours and opacities.
        opacity: { domain: [0, 1] },
        marginTop: 30,
        marginBottom: 40,
        marginLeft: 48,
        ...margins,
        x: { labelAnchor: "center", labelArrow: false, inset: 12, ticks: size.width < 220 ? 3 : 5, ...x },
        y: { labelArrow: false, grid: true, nice: true, ticks: 5, ...y },
        marks: [
          Plot.text([title], { frameAnchor: "top", dy: -22, fontSize: 13, fontWeight: "bold" }),
          ...marks,
        ],
      }),
    );
    svg.append(group);
  });
  return svg;
}

function element<Tag extends "svg" | "g" | "rect">(
  document: Document,
  tag: Tag,
  attributes: Record<string, string | number>,
) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return node;
}
