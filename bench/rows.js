// What the benchmark times. docs/performance.md explains the rows.

import { draw, solve, sweep } from "alphafield";
import { fits } from "./fits.js";
import { killedAndResumed, stored } from "./folders.js";
import { grid, potts, randomGraph, threeBody } from "./models.js";

/** The ensemble and law of the exact_* baselines. */
function dense(n, law, options) {
  const { fields, couplings } = draw({ n, scaled: true });
  return {
    units: 2 ** n,
    unit: "states",
    call: (backend) => solve({ fields, couplings, ...law }, { backend, ...options }),
  };
}

/** A model that is built only if its row runs. */
function built(make, units, unit, options) {
  let model;
  return { units, unit, call: (backend) => solve((model ??= make()), { backend, ...options }) };
}

const tables = (make, states) => built(make, states, "states", { alpha: 0.3, floor: 1, method: "enumerate" });
const sparse = (rows, columns, law) =>
  built(() => grid(rows, columns), 1, "models", { ...law, method: "eliminate" });

/** The cell of sweep_jax.py. */
function cell(n, samples, unit = "samples") {
  const call = (backend) => sweep("figure1", { n, alpha: 0.3, mu: 0, samples, backend });
  return { units: unit === "samples" ? samples : samples * 2 ** n, unit, call };
}

const storedCell = (samples) => ({
  name: "Figure 1 cell, N=10, --out",
  ...stored("figure1", { alpha: 0.3, mu: 0, samples }),
  within: [1.11, "Figure 1 cell, N=10"],
});

/** The ensemble of projection_jax.py, drawn and projected on the device. */
function batched(n, samples, reference = "projection", more) {
  const spec = { n, alpha: 0.99, scaled: true, samples, reference, observables: "qEA", ...more };
  return { units: samples, unit: "samples", call: (backend) => sweep(spec, { backend }) };
}

const largeSparse = (methods, sizes, seconds) =>
  methods.flatMap((method) =>
    sizes.map((n) => ({
      name: `${method}, sparse N=${n.toExponential()}`,
      ...built(() => randomGraph(n, 4), 1, "models", { method, alpha: 1 - 2 / n }),
      approximate: true,
      rate: seconds && 1 / seconds,
    })),
  );

export const ROWS = {
  cpu: [
    {
      name: "dense N=28, α=0.3",
      ...dense(28, { alpha: 0.3, offset: 56 }),
      peers: [["exact_numpy.py", 28]],
      runs: 3,
      ratio: 1.5,
    },
    {
      name: "the same in JAX's float32",
      ...dense(28, { alpha: 0.3, offset: 56 }),
      peers: [["exact_jax.py", 28]],
    },
    { name: "dense N=28, with a floor", ...dense(28, { alpha: 0.3, floor: 1 }) },
    { name: "dense N=28, with a cut-off", ...dense(28, { alpha: 0.3 }) },
    { name: "dense N=28, α=1", ...dense(28, { alpha: 1 }), peers: [["exact_numpy.py", 28, 1]], runs: 3 },
    { name: "dense N=28, α=0.5", ...dense(28, { alpha: 0.5, offset: 56 }) },
    ...["correlations", "thermodynamics", "density"].map((extra) => ({
      name: `dense N=28, ${extra}`,
      ...dense(28, { alpha: 0.3, offset: 56 }, { with: extra }),
    })),
    { name: "dense N=28, α=1, 1,000 states", ...dense(28, {}, { states: 1000 }) },
    { name: "3-state Potts, N=17", ...tables(() => potts(17, 3), 3 ** 17) },
    { name: "all triples, N=27", ...tables(() => threeBody(27, 1), 2 ** 27) },
    { name: "16×16 grid, α=1", ...sparse(16, 16, {}), peers: [["grid_pyagrum.py", 16]], runs: 3, ratio: 1 },
    {
      name: "16×16 grid, α=0.6, floor",
      ...sparse(16, 16, { alpha: 0.6, floor: 1 }),
      within: [150, "16×16 grid, α=1"],
    },
    {
      name: "16×16 grid, α=0.6, cut-off",
      ...sparse(16, 16, { alpha: 0.6 }),
      within: [150, "16×16 grid, α=1"],
    },
    ...[-1, 0.6, 3].map((alpha) => ({
      name: `chain of 1,000, α=${alpha}`,
      ...sparse(1, 1000, { alpha, floor: 1 }),
      rate: 1,
    })),
    { name: "chain of 10,000, α=0.6", ...sparse(1, 1e4, { alpha: 0.6, floor: 1 }) },
    {
      name: "chain of 100,000, α=0.6",
      ...sparse(1, 1e5, { alpha: 0.6, floor: 1 }),
    },
    { name: "Figure 1 cell, N=10", ...cell(10, 2 ** 15), peers: [["sweep_jax.py", 2 ** 15]], ratio: 1 },
    storedCell(2 ** 15),
    { name: "sweep, N=2, --rows", ...stored({ n: 2 }, { samples: 2 ** 22, rows: true }), rate: 1e6 },
    ...killedAndResumed(33),
    { name: "sweep, N=16", ...cell(16, 2 ** 12), peers: [["sweep_jax.py", 2 ** 11, 16]] },
    { name: "sweep, N=20", ...cell(20, 2 ** 9, "states") },
    { name: "sweep, N=24", ...cell(24, 2 ** 5, "states") },
    { name: "batched projection, N=32", ...batched(32, 2 ** 10), peers: [["projection_jax.py", 32, 2 ** 8]] },
    {
      name: "batched projection, N=128",
      ...batched(128, 2 ** 7),
      peers: [["projection_jax.py", 128, 2 ** 5]],
    },
    ...largeSparse(["projection", "bp"], [1e5, 1e6], 30),
    ...largeSparse(["cumulant"], [1e5, 1e6]),
    ...["projection", "bp"].flatMap((method) =>
      [316, 1000].map((side) => ({
        name: `${method}, ${side}×${side} grid`,
        ...built(() => grid(side, side), 1, "models", { method, alpha: 1 - 2 / side ** 2 }),
        approximate: true,
      })),
    ),
    ...fits.cpu,
  ],
  gpu: [
    {
      name: "dense N=40, α=0.3",
      ...dense(40, { alpha: 0.3, offset: 80 }),
      peers: [
        ["exact_torch.py", 36],
        ["exact_jax.py", 36],
      ],
      rate: 2 ** 40 / 0.65,
    },
    { name: "dense N=40, with a floor", ...dense(40, { alpha: 0.3, floor: 1 }), rate: 2 ** 40 / 0.85 },
    { name: "dense N=40, α=0.5", ...dense(40, { alpha: 0.5, offset: 80 }) },
    { name: "dense N=40, α=1", ...dense(40, {}), peers: [["exact_torch.py", 40, 1]], rate: 1e13 },
    { name: "dense N=40, cold", ...dense(40, { beta: 100 }), rate: 2e13 },
    { name: "ground state, dense N=44", ...dense(44, {}, { states: 1 }), rate: 5e12 },
    ...[0.3, 1].flatMap((alpha) => [
      { name: `dense N=36, α=${alpha}`, ...dense(36, { alpha, offset: 72 }) },
      {
        name: `dense N=36, α=${alpha}, correlations`,
        ...dense(36, { alpha, offset: 72 }, { with: "correlations" }),
        within: [2, `dense N=36, α=${alpha}`],
      },
    ]),
    { name: "3-state Potts, N=22", ...tables(() => potts(22, 3), 3 ** 22), rate: 5e11 },
    { name: "one triple in 50, N=34", ...tables(() => threeBody(34, 0.02), 2 ** 34), rate: 5e11 },
    { name: "all triples, N=34", ...tables(() => threeBody(34, 1), 2 ** 34), rate: 5e11 },
    { name: "Figure 1 cell, N=10", ...cell(10, 2 ** 26), peers: [["sweep_jax.py", 2 ** 22]], rate: 7.5e7 },
    storedCell(2 ** 26),
    { name: "sweep, N=10, --rows", ...stored({ n: 10 }, { samples: 2 ** 25, rows: true }), rate: 1e6 },
    ...killedAndResumed(46),
    { name: "sweep, N=16", ...cell(16, 2 ** 23), peers: [["sweep_jax.py", 2 ** 18, 16]], ratio: 5 },
    { name: "sweep, N=20", ...cell(20, 2 ** 20, "states"), rate: 1e12 },
    { name: "sweep, N=24", ...cell(24, 2 ** 16, "states"), rate: 1e12 },
    { name: "sweep, N=32", ...cell(32, 2 ** 8, "states"), rate: 1e12 },
    ...[
      [32, 2 ** 20, 2 ** 16],
      [128, 2 ** 17, 2 ** 13],
      [1024, 2 ** 11, 2 ** 9],
    ].map(([n, samples, batch]) => ({
      name: `batched projection, N=${n}`,
      ...batched(n, samples),
      peers: [["projection_jax.py", n, batch]],
      ratio: 2,
    })),
    { name: "batched cumulant, N=128", ...batched(128, 2 ** 16, "cumulant") },
    { name: "batched bp, N=128", ...batched(128, 2 ** 14, "bp") },
    { name: "batched gibbs, N=128", ...batched(128, 2 ** 11, "gibbs", { referenceSteps: 256 }) },
    ...largeSparse(["projection", "bp", "gibbs"], [1e6]),
    ...fits.gpu,
  ],
};
