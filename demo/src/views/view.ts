// What the three views share: a form, a job's progress and remarks, and what can be taken away.

import type { Backend, Provenance } from "alphafield";
import { duration, element, fill, find, save } from "../dom.ts";
import { Engine } from "../engine.ts";
import { setValues, valuesOf } from "../settings.ts";

const chores = new Engine();

export abstract class View {
  readonly root: HTMLElement;
  readonly form: HTMLFormElement;
  /** The result as JSON, and as any further files. */
  private files: { json?: Blob; model?: Blob } = {};
  /** On the running job, beside those of its result. */
  private incidents: string[] = [];

  constructor(
    readonly name: string,
    /** Called when the view has changed its own settings. */
    protected readonly changed: () => void,
  ) {
    this.root = find(`#${name}`);
    for (const part of ["status", "takeaway"]) fill(this.part(`.${part}`), part);
    this.form = find("form", this.root);
    const picker = this.form.querySelector<HTMLInputElement>("[type=file]");
    picker?.addEventListener("change", () => {
      if (picker.files![0]) this.open?.(picker.files![0]);
      // So that the same file can be opened again once it is mended.
      picker.value = "";
    });
    for (const button of this.downloads)
      button.addEventListener("click", () => this.download(button.dataset.download!));
    const copy = this.part("[data-copy]");
    copy.addEventListener("click", () => void this.copy(copy));
  }

  /** The view is now in sight, or its settings or the device have changed. */
  abstract refresh(): void;

  /** Takes a file that was chosen or dropped. */
  open?(file: File): void;

  /** Takes settings from the address. */
  restore(values: Record<string, string>): void {
    setValues(this.form, values);
  }

  get values(): Record<string, string> {
    return valuesOf(this.form);
  }

  protected get backend(): Backend {
    return valuesOf(find("#everywhere")).backend as Backend;
  }

  protected part<Found extends HTMLElement = HTMLElement>(selector: string): Found {
    return find(selector, this.root);
  }

  protected set command(text: string) {
    this.part("code").textContent = text;
  }

  /** Marks what is shown as out of date, and returns the listeners that every job has. */
  protected begin() {
    const bar = this.part<HTMLProgressElement>("progress");
    this.incidents = [];
    if (this.part(".error").hidden) this.part(".ran").textContent ||= "Working…";
    this.outdate();
    return {
      progress: (fraction: number) => void Object.assign(bar, { hidden: false, value: fraction }),
      remark: (text: string) => void this.incidents.push(text),
      failed: (message: string) => this.fail(message),
    };
  }

  /** What is shown then fades, unless it is soon replaced. */
  protected outdate(): void {
    // Settling the styles first makes that delay begin again.
    this.root.checkVisibility();
    this.root.classList.add("stale");
    this.offer({});
  }

  protected end(): void {
    this.part("progress").hidden = true;
  }

  protected fail(message: string): void {
    this.end();
    this.outdate();
    this.part(".ran").textContent = "";
    this.part(".remarks").replaceChildren();
    Object.assign(this.part(".error"), { hidden: false, textContent: message });
  }

  /** Says what was done, and where. */
  protected report(what: string, { backend, device, seconds, warnings }: Provenance): void {
    this.root.classList.remove("stale");
    Object.assign(this.part(".error"), { hidden: true, textContent: "" });
    this.part(".ran").textContent =
      `${what} in ${duration(seconds)} on the ${backend.toUpperCase()} (${device.replace(/^CPU, /, "")}).`;
    this.part(".remarks").replaceChildren(
      ...[...this.incidents, ...warnings].map((text) => element("li", {}, text)),
    );
  }

  protected offer(files: View["files"]): void {
    this.files = files;
    for (const button of this.downloads) button.disabled = !files.json;
  }

  private get downloads(): HTMLButtonElement[] {
    return [...this.root.querySelectorAll<HTMLButtonElement>("[data-download]")];
  }

  private download(kind: string): void {
    const { json, model } = this.files;
    if (kind !== "csv")
      return kind === "model" ? save(model!, "model.json") : save(json!, `${this.name}.json`);
    chores.run("toCsv", json!, "cpu", {
      done: (table) => save(table, `${this.name}.csv`),
      failed: (message) => this.fail(message),
    });
  }

  private async copy(button: HTMLElement): Promise<void> {
    const code = this.part("code");
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is not served securely has no clipboard.
      getSelection()?.selectAllChildren(code);
      button.textContent = "Selected: now copy it";
    }
    setTimeout(() => (button.textContent = "Copy the command"), 2000);
  }
}
