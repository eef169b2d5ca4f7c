// The models of a sweep's cell. Twin of shaders/sweep/draw.wgsl.

import { countOnes } from "../../math/bits.ts";
import { fillNormal, fillWords, normalAt, wordAt, type Stream } from "../../math/random.ts";
import { zeros } from "../../math/zeros.ts";
import type { Factor } from "../factor-model.ts";
import { asGraph, type Graph } from "../graph.ts";
import { asSpinModel, fromSpinModel, type Model } from "../model.ts";
import { FEW_SPINS } from "../spin-graph.ts";
import { addCoupling, emptyModel, pairIndex, unpackSpins, type SpinModel } from "../spin-model.ts";
import { countEdges, eachEdge, type Topology } from "./topology.ts";

export const COUPLING_KINDS = ["gaussian", "sign", "hopfield"] as const;

export type CouplingKind = (typeof COUPLING_KINDS)[number];

/** Random models with h ~ N(0, fieldSd²) and J = mu + sd·z, where z is normal, ±1, or a sum over patterns of ξ_i·ξ_j. */
export interface Ensemble {
  n: number;
  seed: number;
  topology: Topology;
  couplings: CouplingKind;
  /** 1 unless the couplings are Hopfield's. */
  patterns: number;
  mu: number;
  sd: number;
  fieldSd: number;
  /** Present if the models are tables rather than spins: Potts's, unless they are a batch. */
  cardinalities?: readonly number[];
  /** The user's own models, in place of random ones. `sd` and `fieldSd` are then the largest of any model. */
  batch?: Batch;
}

export interface Batch {
  count: number;
  /** Spin models end to end, each in the order of `eachSpinTerm`. */
  terms?: Float64Array;
  /** Or else large models, or tables. */
  models?: Model[];
  /** The model with the most terms, by which methods are chosen. */
  largest: number;
  /** The least `sd` of any model, and the least `fieldSd` of any that has a field. */
  weakest: { sd: number; fieldSd: number };
  /** Whether some model has no field, so that its means may vanish. */
  fieldless: boolean;
  /** Whether some model has a constant. */
  shifted: boolean;
}

export const gaussian = (n: number, sd: number, fieldSd: number, seed: number): Ensemble => ({
  n,
  seed,
  topology: { kind: "complete" },
  couplings: "gaussian",
  patterns: 1,
  mu: 0,
  sd,
  fieldSd,
});

/** Purposes of random streams. Methods take theirs from 16 up. */
export const [FIELDS, COUPLINGS, EDGES, PATTERNS] = [0, 1, 4, 5];

const streamOf = ({ seed, n }: Ensemble, sample: number, purpose: number): Stream => ({
  seed,
  n,
  sample,
  purpose,
});

/** The z of each pair. It is the same on every graph. */
function disorderOf(ensemble: Ensemble, sample: number): (i: number, j: number) => number {
  const { n, couplings, patterns, topology } = ensemble;
  const stream = streamOf(ensemble, sample, COUPLINGS);
  if (couplings === "sign") return (i, j) => 2 * (wordAt(stream, pairIndex(i, j)) >>> 31) - 1;
  if (couplings === "hopfield") {
    const words = new Uint32Array(4 * n * Math.ceil(patterns / 128));
    fillWords(words, streamOf(ensemble, sample, PATTERNS));
    return (i, j) => {
      let sum = patterns;
      for (let word = 0; 32 * word < patterns; word++) {
        const first = 4 * n * (word >> 2) + (word & 3);
        const differences = words[first + 4 * i] ^ words[first + 4 * j];
        sum -= 2 * countOnes(differences << Math.max(32 * (word + 1) - patterns, 0));
      }
      return sum;
    };
  }
  if (topology.kind !== "complete") return (i, j) => normalAt(stream, pairIndex(i, j));
  const normals = zeros(pairIndex(n, 0));
  fillNormal(normals, stream);
  return (i, j) => normals[pairIndex(i, j)];
}

function eachCoupling(ensemble: Ensemble, sample: number, put: (i: number, j: number, J: number) => void) {
  const { topology, mu, sd } = ensemble;
  const disorder = disorderOf(ensemble, sample);
  eachEdge(topology, streamOf(ensemble, sample, EDGES), (i, j) => put(i, j, mu + sd * disorder(i, j)));
}

function fillFields(fields: Float64Array, ensemble: Ensemble, sample: number): Float64Array {
  fillNormal(fields, streamOf(ensemble, sample, FIELDS));
  for (let i = 0; i < fields.length; i++) fields[i] = ensemble.fieldSd * fields[i] + 0;
  return fields;
}

/** For an ensemble of spins. */
export function drawSpins(ensemble: Ensemble, sample: number): SpinModel {
  const { n, batch } = ensemble;
  if (batch) return batch.terms ? unpackSpins(batch.terms, n, sample) : asSpinModel(batch.models![sample]);
  const model = emptyModel(n);
  fillFields(model.fields, ensemble, sample);
  eachCoupling(ensemble, sample, (i, j, J) => addCoupling(model, i, j, J));
  return model;
}

/** With a term for every edge, even where it is zero. Potts's energy is Σ h_i(x_i) + Σ J_ij·[x_i = x_j]. */
export function drawModel(ensemble: Ensemble, sample: number): Model {
  const { n, batch, cardinalities } = ensemble;
  if (batch) return batch.models?.[sample] ?? fromSpinModel(drawSpins(ensemble, sample));
  const [couplings, factors]: [number[][], Factor[]] = [[], []];
  const model = { constant: 0, fields: zeros(n), couplings, factors };
  if (!cardinalities) {
    fillFields(model.fields, ensemble, sample);
    eachCoupling(ensemble, sample, (i, j, J) => couplings.push([j, i, J]));
    return { ...model, cardinalities: Array<number>(n).fill(2) };
  }
  const [states] = cardinalities;
  const fields = fillFields(zeros(n * states), ensemble, sample);
  for (let i = 0; i < n; i++)
    factors.push({ scope: [i], table: fields.subarray(i * states, (i + 1) * states) });
  eachCoupling(ensemble, sample, (i, j, J) => {
    const table = zeros(states * states);
    for (let state = 0; state < states; state++) table[state * (states + 1)] = J;
    factors.push({ scope: [j, i], table });
  });
  return { ...model, cardinalities };
}

/** Whether its models are best held as matrices. */
export const isDense = ({ n, topology, cardinalities, batch }: Ensemble): boolean =>
  !cardinalities && (n <= FEW_SPINS || (batch ? !batch.models : topology.kind === "complete"));

export const drawGraph = (ensemble: Ensemble, sample: number): Graph =>
  isDense(ensemble) ? drawSpins(ensemble, sample) : asGraph(drawModel(ensemble, sample));

/** Whether the samples differ in which variables they couple. */
export const hasRandomGraph = ({ topology, batch }: Ensemble): boolean =>
  batch !== undefined || topology.kind === "regular";

export const countStatesOf = ({ n, cardinalities }: Ensemble): number =>
  cardinalities?.reduce((product, states) => product * states, 1) ?? 2 ** n;

/** The root mean square of E over states and samples. */
export function typicalEnergy({ n, topology, patterns, mu, sd, fieldSd }: Ensemble): number {
  return Math.sqrt(n * fieldSd ** 2 + countEdges(topology, n) * (mu ** 2 + patterns * sd ** 2));
}
