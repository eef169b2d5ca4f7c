// Fits, from a file's bytes to the result.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { draw, fit, sample } from "alphafield";

const FOLDER = process.env.ALPHAFIELD_PUBLIC_DATA ?? "../shared/public/data";

function row(name, read, options, seconds) {
  let data;
  async function call(backend) {
    const result = await fit((data ??= await read()), { ...options, backend });
    if (!result.converged) throw new Error(`${name} did not converge`);
    return result;
  }
  return { name: `fit, ${name}`, units: 1, unit: "fits", call, rate: seconds && 1 / seconds };
}

/** Nothing, if the public data are not at hand. */
const publicRow = (name, file, options, seconds) =>
  existsSync(FOLDER) ? [row(name, () => readFileSync(join(FOLDER, file)), options, seconds)] : [];

const house = (q, seconds) =>
  publicRow(`16 House votes, q=${q}`, "house-votes-84.csv", { columns: "1:16", q }, seconds);
const spect = (seconds) =>
  publicRow("22 SPECT features, q=1.1", "spect-heart.csv", { columns: "F1:F22", q: 1.1 }, seconds);

async function millionRows() {
  const { rows } = await sample(draw({ n: 30, scaled: true, fieldSd: 0.3 }), { rows: 1e6 });
  return new TextEncoder().encode(rows.join("\n"));
}

const large = (seconds) => row("30 spins, 1e6 rows", millionRows, {}, seconds);

export const fits = {
  cpu: [...house(1, 3), ...house(1.1, 3), ...house("auto"), ...spect(120), large()],
  gpu: [...spect(10), large(30)],
};
