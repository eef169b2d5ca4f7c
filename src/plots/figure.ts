// A captioned grid of panels, as one SVG element.

import * as Plot from "@observablehq/plot";

const SVG = "http://www.w3.org/2000/svg";
const PANEL = { width: 260, height: 220 };
const HEADER = 64;
const COLUMNS = 4;
const KEY_WIDTH = 120;
const LETTER_WIDTH = 7;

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
  { colour: "#000000", symbol: "asterisk" },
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

/** `series` names the styles in order. */
export function figure(
  document: Document,
  caption: string,
  series: string[],
  panels: Panel[],
  {
    heading,
    columns = COLUMNS,
    size = PANEL,
  }: { heading?: string; columns?: number; size?: typeof PANEL } = {},
): SVGSVGElement {
  const width = Math.max(Math.min(panels.length, columns), 2) * size.width;
  const keyWidth = series.reduce((most, name) => Math.max(most, 30 + LETTER_WIDTH * name.length), KEY_WIDTH);
  const keysPerRow = Math.max(Math.floor((width - 16) / keyWidth), 1);
  const drop = heading ? 24 : 0;
  const top = HEADER + drop + 20 * Math.max(Math.ceil(series.length / keysPerRow) - 1, 0);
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
    const { colour, symbol } = styleOf(k);
    const [dx, dy] = [keyWidth * (k % keysPerRow), 46 + drop + 20 * Math.floor(k / keysPerRow)];
    return [
      Plot.dot([name], { frameAnchor: "top-left", dx: 22 + dx, dy, symbol, stroke: colour, r: 4 }),
      Plot.text([name], { frameAnchor: "top-left", lineAnchor: "middle", dx: 34 + dx, dy, fontSize: 13 }),
    ];
  });
  const line = { frameAnchor: "top-left", lineAnchor: "middle", dx: 16 } as const;
  const titles = [
    Plot.text(heading ? [heading] : [], { ...line, dy: 22, fontSize: 15, fontWeight: "bold" }),
    Plot.text([caption], { ...line, dy: 22 + drop, fontSize: 13 }),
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
        marginTop: 30,
        marginBottom: 40,
        marginLeft: 48,
        ...margins,
        x: { labelAnchor: "center", labelArrow: false, inset: 12, ticks: 5, ...x },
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
