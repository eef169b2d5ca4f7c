import { fillNormal } from "../math/random.ts";
import { zeros } from "../math/zeros.ts";
import { addCoupling, emptyModel, type SpinModel } from "./spin-model.ts";

/** Random models on the complete graph, with h ~ N(0, fieldSd²) and J ~ N(mu, sd²). */
export interface Ensemble {
  n: number;
  mu: number;
  sd: number;
  fieldSd: number;
  seed: number;
}

/** Purposes of random streams. Methods take theirs from 16 up. */
export const FIELDS = 0;
export const COUPLINGS = 1;

/** Twin of shaders/sweep/draw.wgsl. */
export function drawModel({ n, mu, sd, fieldSd, seed }: Ensemble, sample: number): SpinModel {
  const model = emptyModel(n);
  const normals = zeros((n * (n - 1)) / 2);
  fillNormal(model.fields, { seed, n, sample, purpose: FIELDS });
  fillNormal(normals, { seed, n, sample, purpose: COUPLINGS });
  for (let i = 0, k = 0; i < n; i++) {
    model.fields[i] *= fieldSd;
    for (let j = 0; j < i; j++) addCoupling(model, i, j, mu + sd * normals[k++]);
  }
  return model;
}

/** The root mean square of E over states and samples. */
export function typicalEnergy({ n, mu, sd, fieldSd }: Ensemble): number {
  return Math.sqrt(n * fieldSd ** 2 + ((n * (n - 1)) / 2) * (mu ** 2 + sd ** 2));
}
