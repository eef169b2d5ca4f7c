import type { Layout } from "alphafield/plots";
import { fill, find, save } from "../dom.ts";

type Draw = (layout: Layout) => SVGSVGElement;

/** A narrower figure is scaled down. */
const MIN_WIDTH = 240;

/** A figure that fills its card's width, and can be saved. */
export class Card {
  private readonly picture: HTMLElement;
  private readonly button: HTMLButtonElement;
  private readonly title: string;
  readonly note: HTMLElement;
  private draw: Draw | undefined;
  private width = 0;

  constructor(id: string) {
    const root = find(`#${id}`);
    fill(root, "card");
    [this.picture, this.button, this.note] = [
      find(".picture", root),
      find("button", root),
      find(".note", root),
    ];
    this.title = find("h3", root).textContent = root.dataset.title!;
    this.note.textContent = root.dataset.note ?? "";
    this.button.ariaLabel = `Download as SVG: ${this.title}`;
    this.button.addEventListener("click", () => {
      save(
        new Blob([new XMLSerializer().serializeToString(this.draw!({}))], { type: "image/svg+xml" }),
        `${id}.svg`,
      );
    });
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === 0 || Math.floor(contentRect.width) === this.width) return;
      this.width = Math.floor(contentRect.width);
      // Drawing changes the height, which an observer must not do.
      requestAnimationFrame(() => this.show(this.draw));
    }).observe(this.picture);
  }

  /** With nothing to draw, the card is emptied. */
  show(draw: Draw | undefined): void {
    this.draw = draw;
    this.button.disabled = !draw;
    if (!draw || this.width === 0) return this.picture.replaceChildren();
    const svg = draw({ width: Math.max(this.width, MIN_WIDTH) });
    svg.setAttribute("role", "img");
    svg.setAttribute("aria-label", this.title);
    this.picture.replaceChildren(svg);
  }
}
