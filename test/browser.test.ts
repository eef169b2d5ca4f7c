// The built package, bundled into a page as a user's project would do it.

import { solve as solveInNode } from "alphafield";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { expectClose } from "./support/backends.ts";
import { executablePath, launch, serve } from "./support/chromium.js";
import { solvedChain, tables } from "./support/models.ts";

describe.runIf(executablePath ?? process.env.ALPHAFIELD_SKIP_NOTHING)("in Chromium", () => {
  let site;
  beforeAll(async () => void (site = await serve("test/page", { configFile: false })), 60_000);
  afterAll(() => site?.close());

  it.each([
    { backend: "cpu", tolerance: 1e-10, workers: true },
    { backend: "gpu", tolerance: 1e-5, workers: false },
  ])("solves and sweeps with the backend $backend", async ({ backend, tolerance, workers }) => {
    const browser = await launch(backend === "gpu");
    try {
      const page = await browser.newPage();
      const errors = [];
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(site.url);
      const { model, means } = solvedChain(26, 3);
      const [solution, { cells }, survey] = await page.evaluate(
        async ([model, backend]) => {
          const { devices, solve, sweep } = globalThis.alphafield;
          return [
            await solve(model, { backend }),
            await sweep("figure1", { backend, alpha: 0.6, mu: -1 }),
            await devices(),
          ];
        },
        [model, backend],
      );
      expect(solution.backend).toBe(backend);
      expect(survey.gpu.available).toBe(backend === "gpu");
      expect(page.workers().length > 0).toBe(workers);
      expectClose(solution.means, means, tolerance);
      // Figure 1's reference for this cell, within four standard errors.
      expectClose(cells[0].errors.gradient.mean, 0.1394, 0.004);

      // One job for each kind of kernel that approximates.
      const jobs = [
        [solvedChain(40, 1).model, { method: "projection", beta: 0.3 }],
        [solvedChain(80, 1).model, { method: "callen", beta: 0.3 }],
        [solvedChain(80, 1).model, { method: "bp" }],
        [solvedChain(9, 1).model, { method: "gibbs", steps: 32 }],
        [tables([3, 2, 4], 4, 1), { method: "gibbs", steps: 32 }],
      ];
      for (const [model, options] of jobs) {
        const found = await page.evaluate(
          (args) => globalThis.alphafield.solve(...args),
          [model, { ...options, backend }],
        );
        expect(found.backend).toBe(backend);
        expectClose(
          found.marginals.flat(),
          (await solveInNode(model, { ...options, backend: "cpu" })).marginals.flat(),
          1e-4,
        );
      }
      expect(errors).toEqual([]);
    } finally {
      await browser.close();
    }
  });
});
