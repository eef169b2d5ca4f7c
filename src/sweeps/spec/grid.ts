// The points that a spec spans, each with its models and its law.

import { InputError, at } from "../../errors.ts";
import { checkCount } from "../../formats/limits.ts";
import type { Ensemble } from "../../models/ensembles/ensemble.ts";
import { countEdges, type Topology } from "../../models/ensembles/topology.ts";
import { lawOf, override, type Law } from "../../models/law.ts";
import { AXES, type AnyResolvedSpec, type AxisName, type ResolvedCell } from "./spec.ts";

const MAX_CELLS = 100_000;

/** A cell's place in the grid. `q` is there when the spec used it. A batch has no `mu` or `variance`. */
export interface AnyAxes {
  label?: string;
  n: number;
  alpha: number;
  q?: number;
  beta: number;
  patterns?: number;
  mu?: number;
  variance?: number;
}

export interface Axes extends AnyAxes {
  mu: number;
  variance: number;
}

export interface Point {
  axes: AnyAxes;
  ensemble: Ensemble;
  law: Law;
}

function topologyOf({ graph, dimensions = 1, width, degree }: AnyResolvedSpec, n: number): Topology {
  if (graph === "complete") return { kind: "complete" };
  if (graph === "regular") {
    if (degree! >= n || (n * degree!) % 2 === 1)
      throw new InputError(
        `no regular graph of ${n} variables has the degree ${degree}: n must be larger than it, and their product even`,
      );
    return { kind: "regular", degree: degree! };
  }
  const side = width ?? Math.round(n ** (1 / dimensions));
  const length = n / side ** (dimensions - 1);
  if (width === undefined ? length !== side : !Number.isInteger(length))
    throw new InputError(
      width === undefined
        ? `n is ${n}, but a ${graph} of ${dimensions} dimensions needs a power such as ${side ** dimensions} or ${(side + 1) ** dimensions}: change n, or give a width`
        : `n is ${n}, but a ${graph} of width ${width} needs a multiple of ${side ** (dimensions - 1)}`,
    );
  const sides = [...Array<number>(dimensions - 1).fill(side), length];
  return { kind: "lattice", sides, periodic: graph === "ring" || graph === "torus" };
}

function ensembleAt(
  spec: AnyResolvedSpec,
  { n, mu, variance, patterns = 1 }: AnyAxes,
  shape: Shape,
): Ensemble {
  const { seed, couplings, fieldSd, scaled } = spec;
  const divisor = scaled ? n : 1;
  // Hebb's rule divides the sum over the patterns by N.
  const sd = couplings === "hopfield" ? Math.sqrt(variance!) / divisor : Math.sqrt(variance! / divisor);
  return { n, seed, ...shape, couplings: couplings!, patterns, mu: mu! / divisor, sd, fieldSd: fieldSd! };
}

/** What the ensembles of one size share. */
type Shape = Pick<Ensemble, "topology" | "cardinalities">;

type Place = Partial<Record<AxisName, number>>;

/** Every combination of a cell's axes, with the last running fastest. */
const placesIn = (cell: ResolvedCell): Place[] =>
  AXES.reduce<Place[]>(
    (places, axis) =>
      places.flatMap((place) => cell[axis]?.map((value) => ({ ...place, [axis]: value })) ?? [place]),
    [{}],
  );

/** `batches` are the user's own models, by size. */
export function gridOf(spec: AnyResolvedSpec, batches?: Map<number, Ensemble>): Point[] {
  const { floor, offset, potts } = spec;
  const top: ResolvedCell = {
    ...Object.fromEntries(AXES.map((axis) => [axis, spec[axis]])),
    n: spec.n ?? [...batches!.keys()],
  };
  const cells = (spec.cells ?? [{}]).map((cell, k) =>
    at(spec.cells && `cells[${k}]`, () => override(top, cell)),
  );
  const size = cells.reduce(
    (sum, cell) => sum + AXES.reduce((product, axis) => product * (cell[axis]?.length ?? 1), 1),
    0,
  );
  if (size > MAX_CELLS)
    throw new InputError(`the sweep has ${size} cells, but the limit is ${MAX_CELLS}: shorten an axis`);

  const usesQ = cells.some(({ q }) => q);
  const shapes = new Map<number, Shape>();
  function shapeOf(n: number): Shape {
    if (!shapes.has(n)) {
      const topology = topologyOf(spec, n);
      if (potts) at(`n is ${n}`, () => checkCount("table entries", countEdges(topology, n) * potts * potts));
      shapes.set(n, { topology, cardinalities: potts ? Array<number>(n).fill(potts) : undefined });
    }
    return shapes.get(n)!;
  }
  return cells.flatMap((cell) =>
    placesIn(cell).map(({ n, alpha, q, beta, ...rest }) => {
      const law = lawOf({ alpha, q, beta, floor, offset });
      const axes = {
        ...(cell.label && { label: cell.label }),
        n: n!,
        alpha: law.alpha,
        ...(usesQ && { q: q ?? 1 - law.r }),
        beta: law.beta,
        ...rest,
      };
      return { axes, law, ensemble: batches?.get(n!) ?? ensembleAt(spec, axes, shapeOf(n!)) };
    }),
  );
}
