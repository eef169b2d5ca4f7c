// Runs once before the tests, and tells them whether the shaders can run here.

import { devices } from "alphafield";

export default async function findAdapter({ provide }) {
  const { gpu } = await devices();
  provide("hasGpu", gpu.available);
  if (gpu.available) return console.log(`Shader tests run on ${gpu.name}`);
  if (process.env.ALPHAFIELD_SKIP_NOTHING) throw new Error(`The shader tests cannot run: ${gpu.problem}`);
  // Printed after the results, where it will be seen.
  return () =>
    console.log(
      `Skipped the shader tests, which are all those named "on the gpu", because ${gpu.problem}.\n` +
        "`npm test -- --reporter=verbose` lists them, and docs/architecture.md says how to run them without a GPU.",
    );
}
