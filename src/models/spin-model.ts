import { termZeros, zeros } from "../math/zeros.ts";

/** E(x) = constant + Σ h_i x_i + Σ_{i<j} J_ij x_i x_j, with x_i = ±1. A larger E is likelier. */
export interface SpinModel {
  n: number;
  constant: number;
  fields: Float64Array;
  /** n × n, symmetric, with a zero diagonal. */
  couplings: Float64Array;
}

/** Couplings are stored densely: this many spins take 128 MB. */
export const MAX_SPINS = 4096;

export function emptyModel(n: number): SpinModel {
  return { n, constant: 0, fields: zeros(n), couplings: termZeros(n * n) };
}

export function addCoupling({ n, couplings }: SpinModel, i: number, j: number, value: number): void {
  couplings[j * n + i] = couplings[i * n + j] += value;
}

/** Every pair, as `[i, j, J]` with i < j. */
export function listCouplings({ n, couplings }: SpinModel): number[][] {
  const pairs: number[][] = [];
  for (let i = 0; i < n; i++) for (let j = i + 1; j < n; j++) pairs.push([i, j, couplings[i * n + j]]);
  return pairs;
}

/** The lower triangle with the fields on its diagonal, and the constant. */
export const termPlanes = (n: number): number => (n * (n + 1)) / 2 + 1;

/** Calls `put` with each of those terms and its place. */
export function eachSpinTerm(model: SpinModel, put: (value: number, plane: number) => void): void {
  const { n, constant, fields, couplings } = model;
  let plane = 0;
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) put(couplings[i * n + j], plane++);
    put(fields[i], plane++);
  }
  put(constant, plane);
}

/** One of the models whose terms lie end to end. */
export function unpackSpins(terms: Float64Array, n: number, index: number): SpinModel {
  const model = emptyModel(n);
  let at = index * termPlanes(n);
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < i; j++) addCoupling(model, i, j, terms[at++]);
    model.fields[i] = terms[at++];
  }
  model.constant = terms[at];
  return model;
}

/** A state's bit 1 is the spin +1. */
export const spinAt = (state: number, i: number): number => 2 * ((state >>> i) & 1) - 1;

/** Where the pair of spins j < i stands in a list of all pairs. */
export const pairIndex = (i: number, j: number): number => (i * (i - 1)) / 2 + j;

export function energyOf({ n, constant, fields, couplings }: SpinModel, spins: ArrayLike<number>): number {
  let energy = constant;
  for (let i = 0; i < n; i++) {
    let field = fields[i];
    for (let j = 0; j < i; j++) field += couplings[i * n + j] * spins[j];
    energy += field * spins[i];
  }
  return energy;
}

/** Σ|h| + Σ|J|, which bounds |E − constant| and every partial sum of it. */
export function magnitudeOf({ n, fields, couplings }: SpinModel): number {
  let sum = 0;
  for (let i = 0; i < n; i++) {
    sum += Math.abs(fields[i]);
    for (let j = 0; j < i; j++) sum += Math.abs(couplings[i * n + j]);
  }
  return sum;
}

/** The model with `change` applied to every field and coupling, and no constant. */
export function mapTerms({ n, fields, couplings }: SpinModel, change: (term: number) => number): SpinModel {
  const model = emptyModel(n);
  for (let i = 0; i < n; i++) {
    model.fields[i] = change(fields[i]);
    for (let j = 0; j < i; j++) addCoupling(model, i, j, change(couplings[i * n + j]));
  }
  return model;
}

/** Spin `i` of a state that may be longer than 32 bits. */
export const spinOfIndex = (index: number, i: number): number => 2 * (Math.floor(index / 2 ** i) % 2) - 1;

/** The model of the first `free` spins while the others are held at the bits of `held`. */
export function condition(whole: SpinModel, free: number, held: number): SpinModel {
  const { n, fields, couplings } = whole;
  if (free === n) return whole;
  const model = emptyModel(free);
  const spins = zeros(n);
  for (let j = free; j < n; j++) spins[j] = spinOfIndex(held, j - free);
  model.constant = energyOf(whole, spins);
  for (let i = 0; i < free; i++) {
    model.fields[i] = fields[i];
    for (let j = 0; j < free; j++) model.couplings[i * free + j] = couplings[i * n + j];
    for (let j = free; j < n; j++) model.fields[i] += couplings[i * n + j] * spins[j];
  }
  return model;
}
