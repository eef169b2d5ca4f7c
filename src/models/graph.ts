// The two forms in which the approximations take a model.

import { termZeros, zeros } from "../math/zeros.ts";
import { flatten, statesOf, type FactorGraph } from "./factor-graph.ts";
import {
  extentOf,
  isAllowed,
  mapEntries,
  scopeKey,
  spreadOf,
  sumFactors,
  type Factor,
} from "./factor-model.ts";
import { asFactorModel, isPairwise, type Model } from "./model.ts";
import { asSpinGraph, type SpinGraph } from "./spin-graph.ts";

/** Apart from its constant, E averages zero over the states, unless some are forbidden. */
export type Graph = SpinGraph | FactorGraph;

/** ±1 for each spin, or each variable's state. */
export type Configuration = Int8Array | Int32Array;

export const hasSpins = (graph: Graph): graph is SpinGraph => "fields" in graph;

/** From each variable's state, counted from 0. */
export const configurationOf = (graph: Graph, state: ArrayLike<number>): Configuration =>
  hasSpins(graph) ? Int8Array.from(state, (each) => 2 * each - 1) : Int32Array.from(state);

export function asGraph(model: Model): Graph {
  if (isPairwise(model)) return asSpinGraph(model);
  const whole = asFactorModel(model);
  const { cardinalities } = whole;
  // Two factors on one scope would make a loop for belief propagation.
  const merged = new Map<string | number, Factor>();
  for (const factor of whole.factors) {
    const key = scopeKey(factor.scope, cardinalities.length);
    const other = merged.get(key);
    merged.set(key, other ? sumFactors(cardinalities, [other, factor], other.scope) : factor);
  }
  const lean = { ...whole, factors: [...merged.values()] };
  const centred = mapEntries(lean, ({ table }) => {
    const { mean } = spreadOf(table);
    return (energy) => energy - mean;
  });
  return flatten({ ...centred, constant: extentOf(lean).centre });
}

function times(terms: Float64Array, factor: number): Float64Array {
  const product = termZeros(terms.length);
  for (let k = 0; k < terms.length; k++) product[k] = isAllowed(terms[k]) ? factor * terms[k] : terms[k];
  return product;
}

/** The graph with β folded into its terms. */
export function scaled<Kind extends Graph>(graph: Kind, beta: number): Kind {
  if (beta === 1) return graph;
  const constant = beta * graph.constant;
  return hasSpins(graph)
    ? { ...graph, constant, fields: times(graph.fields, beta), couplings: times(graph.couplings, beta) }
    : { ...graph, constant, tables: times(graph.tables, beta) };
}

/** All but the fields. */
export const termsOf = (graph: Graph): Float64Array => (hasSpins(graph) ? graph.couplings : graph.tables);

/** The length of an answer: a mean for each spin, or a probability for each state of each variable. */
export const countValues = (graph: Graph): number => (hasSpins(graph) ? graph.n : graph.stateStarts[graph.n]);

/** The logarithm of the number of states. */
export function logStates(graph: Graph): number {
  if (hasSpins(graph)) return graph.n * Math.LN2;
  let sum = 0;
  for (let i = 0; i < graph.n; i++) sum += Math.log(statesOf(graph, i));
  return sum;
}

function sumOfSquares(terms: Float64Array): number {
  let sum = 0;
  for (let k = 0; k < terms.length; k++) if (isAllowed(terms[k])) sum += terms[k] * terms[k];
  return sum;
}

/** The variance of E over the states. For tables it is rough, since it takes them to be independent. */
export function varianceOf(graph: Graph): number {
  if (hasSpins(graph)) return sumOfSquares(graph.fields) + sumOfSquares(graph.couplings) / 2;
  const { tables, tableStarts } = graph;
  let variance = 0;
  for (let factor = 0; factor + 1 < tableStarts.length; factor++) {
    const table = tables.subarray(tableStarts[factor], tableStarts[factor + 1]);
    variance += sumOfSquares(table) / table.length;
  }
  return variance;
}

/** The answer that gives one configuration all the weight. */
export function certainly(graph: Graph, configuration: Configuration): Float64Array {
  const values = zeros(countValues(graph));
  if (hasSpins(graph)) values.set(configuration);
  else configuration.forEach((state, i) => (values[graph.stateStarts[i] + state] = 1));
  return values;
}
