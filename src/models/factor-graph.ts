// A factor model in flat arrays, which loops read quickly and threads receive in one piece.

import { forbidsAny, strideIn, type FactorModel } from "./factor-model.ts";

/** A slot is one variable of one factor. Each list of starts has a last entry for the end. */
export interface FactorGraph {
  n: number;
  constant: number;
  forbids: boolean;
  /** Where each variable's states begin, in a vector with an entry for every state of every variable. */
  stateStarts: Int32Array;
  /** All the tables, end to end. */
  tables: Float64Array;
  tableStarts: Int32Array;
  /** A factor's slots are neighbours, in the order of its scope. */
  slotStarts: Int32Array;
  /** For each slot. */
  variables: Int32Array;
  strides: Int32Array;
  owners: Int32Array;
  /** The slots again, by variable. */
  incidence: Int32Array;
  incidenceStarts: Int32Array;
}

/** The running totals of some sizes, from 0. */
export function startsOf(sizes: ArrayLike<number>): Int32Array {
  const starts = new Int32Array(sizes.length + 1);
  for (let k = 0; k < sizes.length; k++) starts[k + 1] = starts[k] + sizes[k];
  return starts;
}

export const widest = (starts: Int32Array): number =>
  starts.reduce((most, end, k) => Math.max(most, end - starts[k && k - 1]), 0);

export function flatten(model: FactorModel): FactorGraph {
  const { cardinalities, constant, factors } = model;
  const tableStarts = startsOf(factors.map(({ table }) => table.length));
  const slotStarts = startsOf(factors.map(({ scope }) => scope.length));
  const tables = new Float64Array(tableStarts.at(-1)!);
  const [variables, strides, owners, incidence] = [0, 1, 2, 3].map(() => new Int32Array(slotStarts.at(-1)!));
  const degrees = new Int32Array(cardinalities.length);
  factors.forEach(({ scope, table }, factor) => {
    tables.set(table, tableStarts[factor]);
    scope.forEach((i, k) => {
      const slot = slotStarts[factor] + k;
      variables[slot] = i;
      strides[slot] = strideIn(cardinalities, scope, i);
      owners[slot] = factor;
      degrees[i]++;
    });
  });
  const incidenceStarts = startsOf(degrees);
  const next = incidenceStarts.slice();
  variables.forEach((i, slot) => (incidence[next[i]++] = slot));
  return {
    n: cardinalities.length,
    constant,
    forbids: forbidsAny(model),
    stateStarts: startsOf(cardinalities),
    tables,
    tableStarts,
    slotStarts,
    variables,
    strides,
    owners,
    incidence,
    incidenceStarts,
  };
}

export const statesOf = ({ stateStarts }: FactorGraph, i: number): number =>
  stateStarts[i + 1] - stateStarts[i];

/** Where each slot's message begins, with an entry for each state of its variable. */
export const messageStarts = (graph: FactorGraph): Int32Array =>
  startsOf(graph.variables.map((i) => statesOf(graph, i)));
