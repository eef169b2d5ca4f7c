import type { AnySweepResult, SweepSpec } from "alphafield";
import { plotFigure2, plotSweep } from "alphafield/plots";
import { command } from "../command.ts";
import { showNumbers, whole } from "../dom.ts";
import { Engine } from "../engine.ts";
import { Card } from "./card.ts";
import { View } from "./view.ts";

/** Drawing the figure may take this share of the page's time. */
const DRAWING_SHARE = 1 / 5;

export class Sweep extends View {
  private readonly engine = new Engine();
  private readonly cards = { figure1: new Card("figure1"), figure2: new Card("figure2") };
  private hasFigure2 = false;
  /** The settings of the sweep that is running. */
  private running: string | undefined;
  private latest: AnySweepResult | undefined;
  private nextDrawingAt = 0;

  constructor(changed: () => void) {
    super("sweep", changed);
    this.form.addEventListener("input", changed);
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.running) this.stop();
      else this.start();
    });
  }

  private get spec(): SweepSpec {
    const { n, methods, samples } = this.values;
    return { n: Number(n), methods: methods || "none", samples: Number(samples) };
  }

  refresh(): void {
    const { spec, backend } = this;
    this.command = command(["sweep", "figure1"], { ...spec, log: this.values.log !== "", backend });
    if (this.running && this.running !== JSON.stringify([spec, backend]) && this.form.checkValidity())
      this.start();
    else this.draw();
    if (this.hasFigure2) return;
    new Engine().run("figure2", undefined, "cpu", {
      done: (result) => this.cards.figure2.show((layout) => plotFigure2(result, document, layout)),
      failed: (message) => this.fail(message),
    });
    this.hasFigure2 = true;
  }

  private start(): void {
    const { spec, backend } = this;
    const listeners = this.begin();
    this.latest = undefined;
    this.setRunning(JSON.stringify([spec, backend]));
    this.engine.run("figure1", spec, backend, {
      ...listeners,
      part: (result) => this.take(result, "Running, with this much done"),
      done: (result, isLatest) => {
        if (!isLatest) return;
        this.nextDrawingAt = 0;
        this.take(result, "Finished");
        this.setRunning(undefined);
      },
      failed: (message) => {
        this.setRunning(undefined);
        this.fail(message);
      },
    });
  }

  private stop(): void {
    this.engine.stop();
    this.setRunning(undefined);
    this.nextDrawingAt = 0;
    if (this.latest) this.take(this.latest, "Stopped, with this much done");
  }

  private setRunning(settings: string | undefined): void {
    this.running = settings;
    this.part("#start").textContent = settings ? "Stop" : "Start";
    if (!settings) this.end();
  }

  private take(result: AnySweepResult, state: string): void {
    this.latest = result;
    const samples = result.cells.reduce((sum, cell) => sum + cell.samples, 0);
    this.report(state, result);
    showNumbers(this.part("#tally"), {
      "models solved": whole(samples),
      "models a second": whole(samples / result.seconds),
    });
    this.offer({ json: new Blob([JSON.stringify(result)]) });
    if (performance.now() >= this.nextDrawingAt) this.draw();
  }

  private draw(): void {
    const { latest, cards } = this;
    if (!latest) return;
    const [startedAt, log] = [performance.now(), this.values.log !== ""];
    cards.figure1.show((layout) => plotSweep(latest, document, { ...layout, log }));
    cards.figure1.note.textContent = "";
    this.nextDrawingAt = startedAt + (performance.now() - startedAt) / DRAWING_SHARE;
  }
}
