// The built demo in Chromium, on the CPU: how soon the picture follows a slider, and how fast a sweep runs.

import { executablePath, launch, serve } from "../test/support/chromium.js";

const MOVES = 30;
const TARGET_MS = 100;

/** In the page: from a slider's event to the frame that shows its picture. Between moves the approximations start. */
async function follow([name, values]) {
  const slider = document.querySelector(`[data-for=${name}]`);
  const times = [];
  for (const value of values) {
    const drawn = new Promise((resolve) => {
      const observer = new MutationObserver(
        () => (observer.disconnect(), requestAnimationFrame(() => setTimeout(resolve))),
      );
      observer.observe(document.querySelector("#spectrum .picture"), { childList: true });
    });
    const start = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await drawn;
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
  return times.sort((a, b) => a - b);
}

export async function timePage(verdict) {
  if (!executablePath) return console.log("Page: no chromium on the path, so its rows are unmeasured");
  const [site, browser] = [await serve("demo"), await launch(false)];
  const steps = (from, step) => Array.from({ length: MOVES }, (_, k) => from + k * step);
  console.log("Page, on the CPU");
  for (const { settings, name, values } of [
    { settings: "n=20", name: "alpha", values: steps(-0.93, 0.13) },
    { settings: "n=20", name: "beta", values: steps(0.11, 0.09) },
    { settings: "n=16", name: "n", values: steps(0, 1).map((k) => 19 + (k % 2)) },
    { settings: "preset=grid&n=20", name: "alpha", values: steps(-0.93, 0.13) },
    { settings: "preset=potts&n=12", name: "alpha", values: steps(-0.93, 0.13) },
    { settings: "preset=explosive", name: "beta", values: steps(0.41, 0.02) },
  ]) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${site.url}#backend=cpu&${settings}`);
    await page.waitForSelector("#methods tr:last-child >> text=converged");
    const times = await page.evaluate(follow, [name, values]);
    const [median, slow] = [0.5, 0.9].map((share) => Math.round(times[Math.floor(share * MOVES)]));
    console.log(
      `  ${`${settings}, moving ${name}`.padEnd(36)}median ${median} ms, 90% within ${slow} ms; target ${TARGET_MS} ms: ${verdict(slow <= TARGET_MS)}`,
    );
    await page.close();
  }
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${site.url}#view=sweep&backend=cpu`);
  await page.click("#start");
  await page.waitForSelector("text=Finished", { timeout: 0 });
  console.log(`  ${"Figure 1".padEnd(36)}${await page.textContent("#tally div:last-child dd")} samples/s`);
  await browser.close();
  await site.close();
}
