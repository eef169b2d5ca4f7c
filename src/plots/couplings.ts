import type { Couplings } from "../solve/couplings.ts";
import { figure, styleOf } from "./figure.ts";
import type { Layout } from "./layout.ts";
import { couplingPanel } from "./triangle.ts";

/** In Node, pass a `document` such as linkedom's. */
export function plotCouplings(
  couplings: Couplings,
  document: Document = globalThis.document,
  layout: Layout = {},
): SVGSVGElement {
  const styles = [0, 1].map((k) => ({ ...styleOf(k), symbol: "square" as const }));
  const panel = couplingPanel(couplings, "", [], 12);
  return figure(document, "", ["tend to agree", "tend to differ"], [panel], {
    size: { width: 340, height: 340 },
    styles,
    ...layout,
  });
}
