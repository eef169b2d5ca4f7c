import type { Survey } from "alphafield";
import { find } from "./dom.ts";
import { Engine } from "./engine.ts";
import { fromAddress, setValues, toAddress, valuesOf } from "./settings.ts";
import { Explore } from "./views/explore.ts";
import { Fitting } from "./views/fit.ts";
import { Sweep } from "./views/sweep.ts";

const everywhere = find<HTMLFormElement>("#everywhere");
const [explore, sweep, fitting] = [new Explore(update), new Sweep(update), new Fitting(update)];
const views = [explore, sweep, fitting];
let current = views[0];

function update(): void {
  const shared = valuesOf(everywhere);
  document.documentElement.dataset.theme = shared.theme;
  for (const view of views) {
    view.root.hidden = view !== current;
    find(`nav [href$=${view.name}]`).ariaCurrent = view === current ? "page" : null;
  }
  current.refresh();
  const inUse = Object.entries(current.values).filter(
    ([name]) => !find(`[name=${name}]`, current.form).closest("[hidden]"),
  );
  toAddress({ view: current.name, ...Object.fromEntries(inUse), ...shared });
}

function followAddress(): void {
  const values = fromAddress();
  current = views.find(({ name }) => name === values.view) ?? explore;
  setValues(everywhere, values);
  current.restore(values);
  update();
}

function describe({ gpu }: Survey): string {
  if (!gpu.available) return `No GPU, because ${gpu.problem}. Everything runs on the CPU. ${gpu.cure}`;
  if (gpu.software) return `The GPU here (${gpu.name}) is only software, so the faster device is the CPU.`;
  return `Large jobs run on your GPU (${gpu.name}), and small ones on the CPU.`;
}

addEventListener("hashchange", followAddress);
everywhere.addEventListener("input", update);

addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  document.body.classList.remove("dropping");
  if (!file) return;
  event.preventDefault();
  if (current === sweep) current = explore;
  current.open?.(file);
});

followAddress();
new Engine().run("survey", undefined, "auto", {
  done({ formats, ...survey }) {
    find("#device").textContent = describe(survey);
    find<HTMLOptionElement>("option[value=gpu]").disabled = !survey.gpu.available;
    find("[name=format]").append(...formats.map((name) => new Option(name)));
  },
  failed: (message) => (find("#device").textContent = message),
});
