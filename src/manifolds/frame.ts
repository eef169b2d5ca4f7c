// A family at one point of some coordinates, with the derivatives B_a = ∂_a θ and B_ab = ∂_a ∂_b θ.

import { Jet } from "../math/jet.ts";
import { dot, norm, plus, square, sumOver, times } from "../math/vectors.ts";
import type { Ambient, Member } from "./ambient.ts";

export type Embedding = (parameters: Jet[]) => readonly (Jet | number)[];

/** Gram and Schmidt's orthonormal basis of some vectors, the volume that they span, and the least share of its length that any kept. */
export function orthonormal(vectors: readonly (readonly number[])[]): {
  basis: number[][];
  logVolume: number;
  soundness: number;
} {
  const found = { basis: [] as number[][], logVolume: 0, soundness: 1 };
  for (const vector of vectors) {
    const rest = found.basis.reduce((left, unit) => plus(left, unit, -dot(unit, left)), vector);
    const length = norm(rest);
    found.basis.push(times(rest, 1 / length));
    found.logVolume += Math.log(length);
    found.soundness = Math.min(found.soundness, length / norm(vector));
  }
  return found;
}

export class Frame {
  private found: ReturnType<typeof orthonormal> | undefined;
  private rooted: number[][] | undefined;

  private constructor(
    readonly size: number,
    private readonly jets: Jet[],
    readonly theta: number[],
    readonly member: Member,
  ) {}

  /** Nothing, outside the family or float64's range. */
  static at(ambient: Ambient, embedding: Embedding, point: readonly number[]): Frame | undefined {
    const variables = Jet.variables(point);
    const jets = embedding(variables).map((each) => variables[0].lift(each));
    const theta = jets.map(({ value }) => value);
    const member = theta.every(Number.isFinite) ? ambient.at(theta) : undefined;
    return member && Number.isFinite(member.psi) && member.eta.every(Number.isFinite)
      ? new Frame(point.length, jets, theta, member)
      : undefined;
  }

  tangent(a: number): number[] {
    return this.jets.map(({ first }) => first[a]);
  }

  bend(a: number, b: number): number[] {
    return this.jets.map(({ second }) => second[a * this.size + b]);
  }

  get isAffine(): boolean {
    return this.jets.every(({ second }) => second.every((each) => each === 0));
  }

  /** Of each B_a. */
  get roots(): number[][] {
    return (this.rooted ??= Array.from({ length: this.size }, (_, a) => this.member.root(this.tangent(a))));
  }

  /** Fisher's. */
  get metric(): number[][] {
    const { roots } = this;
    return square(this.size, (a, b) => dot(roots[a], roots[b]));
  }

  /** Its `logVolume` is log √det g. */
  get span(): ReturnType<typeof orthonormal> {
    return (this.found ??= orthonormal(this.roots));
  }

  /** The Tchebychev form τ_a = T_abc·g^bc. */
  get tau(): number[] {
    const { basis } = this.span;
    return this.roots.map((root) => sumOver(this.size, (k) => this.member.skew(root, basis[k], basis[k])));
  }

  /** Of one row, for rows with these means of F, less the base measure's share. */
  logLikelihood(means: readonly number[]): number {
    return dot(this.theta, means) - this.member.psi;
  }
}
