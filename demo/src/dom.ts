// Small helpers. Text only ever reaches the page as text.

export function find<Found extends HTMLElement = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): Found {
  const found = root.querySelector<Found>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Puts a copy of one of the page's templates into an element. */
export function fill(root: HTMLElement, template: string): void {
  root.append(find<HTMLTemplateElement>(`template#${template}`).content.cloneNode(true));
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Pick<HTMLElementTagNameMap[Tag], "title" | "className">>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fills a `dl`. Entries with no value are left out. */
export function showNumbers(list: HTMLElement, numbers: Record<string, string | undefined>): void {
  const entries = Object.entries(numbers).filter(([, value]) => value !== undefined);
  list.replaceChildren(
    ...entries.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value!))),
  );
}

export function save(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const digits = (value: number, count: number): string =>
  String(Number(value.toPrecision(count))).replace(/^-/, "−");

export const whole = (value: number): string => Math.round(value).toLocaleString("en");

export const duration = (seconds: number): string =>
  seconds < 1 ? `${digits(1000 * seconds, 2)} ms` : `${digits(seconds, 2)} s`;
