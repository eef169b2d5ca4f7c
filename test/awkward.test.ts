// Small inputs of the kinds that have broken other solvers, through the readers and every method that takes them.

import { readModels, solve } from "alphafield";
import { describe, expect, it } from "vitest";
import { expectClose, onGpu } from "./support/backends.ts";

const read = async (text, options) => (await readModels(text, options))[0].model;
const spins = (text) => read(text, { format: "coo", vartype: "spin" });
const ZEROS = "MARKOV 2 2 2 2 1 0 2 0 1 2 0 1 4 5 1 0 2";

function suite(options, tolerance) {
  const expectLogZ = async (model, logZ, more) => {
    const found = await solve(await model, { ...options, states: 1, ...more });
    expectClose(found.logZ, logZ, tolerance * Math.max(1, Math.abs(logZ)));
    return found;
  };

  it("keeps sums that leave the range of a float", async () => {
    const found = await expectLogZ(
      read("MARKOV 1 2 2 1 0 1 0 2 1e-200 3e-200 2 1e-200 3e-200"),
      -918.7314521046,
    );
    expectClose(found.marginals[0], [0.1, 0.9], tolerance);
    await expectLogZ(read("MARKOV 1 2 1 1 0 2 1e-400 9e-400"), -399 * Math.LN10);
  });

  it("gives zero weights no part, and names impossible evidence", async () => {
    expect((await expectLogZ(read(ZEROS), Math.LN2)).marginals).toEqual([
      [0, 1],
      [0, 1],
    ]);
    await expect(solve(await read(ZEROS), { ...options, evidence: [[1, 0]] })).rejects.toThrow(
      /evidence is impossible/,
    );
  });

  it("finds that no state is allowed when no one table shows it", async () => {
    const differ = [null, 0, 0, null];
    const triangle = {
      cardinalities: [2, 2, 2, 2],
      factors: [
        [0, 1],
        [1, 2],
        [0, 2],
      ].map((scope) => ({ scope, table: differ })),
    };
    await expect(solve(triangle, options)).rejects.toThrow(/^every state is forbidden/);
    triangle.factors[2] = { scope: [3, 0, 2], table: [0, 0, 0, 0, ...differ] };
    await expect(solve(triangle, { ...options, evidence: [[3, 1]] })).rejects.toThrow(
      /evidence is impossible/,
    );
  });

  it("handles a disconnected graph with an unused variable", async () => {
    const model = {
      fields: [0, 0, 0, 0, 0],
      couplings: [
        [0, 1, 1],
        [2, 3, -0.5],
      ],
    };
    const { degeneracy, correlations, method } = await expectLogZ(model, 4.0196312402, {
      with: "correlations",
    });
    expect(degeneracy).toBe(8);
    expectClose(correlations[1], method === "enumerate" ? [0, 2, 0] : [2, 3, Math.tanh(-0.5)], tolerance);
  });

  it("neither halves nor doubles a coupling", async () => {
    const models = [
      { couplings: [[0, 1, 0.5]] },
      read("0,0.5\n0.5,0"),
      read("0 0.5\n0 0"),
      read("0;0\n0,5;0"),
      spins("0 1 -0.25\n1 0 -0.25"),
    ];
    for (const model of models) {
      const { correlations } = await expectLogZ(model, 1.5064088681, { with: "correlations" });
      expectClose(correlations[0][2], Math.tanh(0.5), tolerance);
    }
  });

  it("loses no term between bits and spins", async () => {
    const found = await expectLogZ(read("# vartype=BINARY\n0 0 -3\n1 1 1\n0 1 1"), 3.1851824526);
    expect(found.states[0]).toMatchObject({ energy: -3, values: [1, 0] });
    expectClose(found.means[0], 0.943409874, Math.max(tolerance, 1e-9));
  });

  it("keeps a file's sign", async () => {
    expect((await expectLogZ(spins("0 1 1\n1 2 1\n0 2 1"), 2.7978461209)).degeneracy).toBe(6);
  });

  it("sums a chain of 30 spins", async () => {
    await expectLogZ({ couplings: Array.from({ length: 29 }, (_, i) => [i, i + 1, 0.5]) }, 24.2777361186);
  });

  it("does not take labels for positions", async () => {
    const found = await expectLogZ(spins("10 10 0.5\n2 2 -1\n2 10 -0.25"), 1.8809780572);
    expect(found.labels).toEqual([2, 10]);
    expectClose(found.marginals[0][1], 0.854788616, Math.max(tolerance, 1e-9));
  });

  it("tells the best state from the likeliest values", async () => {
    const found = await expectLogZ(read("MARKOV 2 2 2 1 2 0 1 4 1 6 4 4"), Math.log(15));
    expect(found.states[0].values).toEqual([0, 1]);
    expectClose(found.marginals[0][1], 8 / 15, tolerance);
  });

  it("skips no line", async () => {
    expect((await expectLogZ(spins("0 1 1e-3"), 1.3862948611)).labels).toHaveLength(2);
  });
}

describe("enumeration on the cpu", () => {
  suite({ method: "enumerate", backend: "cpu" }, 1e-10);
});
describe("elimination", () => {
  suite({ method: "eliminate" }, 1e-10);
});
onGpu("enumeration", (backend, tolerance) => suite({ method: "enumerate", backend }, tolerance));

it.each(["projection", "gradient", "callen"])("gives %s no NaN from zero weights", async (method) => {
  expect((await solve(await read(ZEROS), { method })).marginals).toEqual([
    [0, 1],
    [0, 1],
  ]);
  await expect(solve(await read(ZEROS), { method, evidence: [[1, 0]] })).rejects.toThrow(
    /evidence is impossible/,
  );
});
