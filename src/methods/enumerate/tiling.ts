// Lays out a factor model for enumeration, so that a state costs a few table lookups however many factors there are.
//
// The variables fall on four axes and an outer rest. A tile's states differ in their column and row; a part's tiles
// in their step and lane; and the parts in the outer variables. Factors on the same few groups of variables are
// added into one table, whose index is a sum of one offset for each axis. Only the tables that depend on both
// the column and the row are read for every state.

import {
  decode,
  forbidsAny,
  indexIn,
  offsetsIn,
  sizeOf,
  sumFactors,
  unionOf,
  variablesOf,
  type Factor,
  type FactorModel,
} from "../../models/factor-model.ts";

/** One of something for each of the columns, rows, steps and lanes. */
export type Axes<Each> = [Each, Each, Each, Each];

/** In each list the last variable runs fastest. */
export interface Arrangement {
  axes: Axes<number[]>;
  outer: number[];
}

export interface Tiling extends Arrangement {
  cardinalities: readonly number[];
  sizes: Axes<number>;
  parts: number;
  /** All the tables, end to end. */
  heights: Float64Array;
  forbids: boolean;
  /** Where each kind of table ends: those over the column and the row, the column, the row, and neither. */
  ends: Axes<number>;
  /** For each table: its stride along the columns, then its offset for each row, each step and each lane. */
  maps: Int32Array;
  tables: { start: number; outer: number[]; innerSize: number }[];
}

const GROUP_STATES = 32;
const TABLE_ENTRIES = 2 ** 16;
const ALL_ENTRIES = 2 ** 22;

/** Takes variables from the front of `queue` while their states fit within `limit`. */
function take(cardinalities: readonly number[], queue: number[], limit: number): number[] {
  const taken: number[] = [];
  while (queue.length > 0 && sizeOf(cardinalities, [queue[0], ...taken]) <= limit)
    taken.unshift(queue.shift()!);
  return taken;
}

/** Fills the axes from the first variable on, leaving out those that must be `outer`. */
export function arrange(model: FactorModel, limits: Axes<number>, outer: number[] = []): Arrangement {
  const queue = variablesOf(model).filter((i) => !outer.includes(i));
  // Lanes run in parallel, so they come before steps.
  const [columns, rows, lanes, steps] = [0, 1, 3, 2].map((axis) =>
    take(model.cardinalities, queue, limits[axis]),
  );
  return { axes: [columns, rows, steps, lanes], outer: [...outer, ...queue.reverse()] };
}

interface Merger {
  /** One bit for each group of variables. */
  groups: number;
  scope: number[];
  factors: Factor[];
}

function merge(
  { cardinalities, factors }: FactorModel,
  { axes, outer }: Arrangement,
  limit: number,
): Merger[] {
  const [columns, rows, steps, lanes] = axes;
  const groups = [columns, rows, steps];
  for (const queue of [[...lanes], [...outer]])
    while (queue.length > 0) groups.push(take(cardinalities, queue, GROUP_STATES));
  const bitOf = cardinalities.map((_, i) => 1 << groups.findIndex((group) => group.includes(i)));
  const keyed = factors.map((factor) => ({
    factor,
    key: factor.scope.reduce((key, i) => key | bitOf[i], 0),
  }));

  const mergers: Merger[] = [];
  const latest = new Map<number, Merger>();
  // A set's subsets are smaller numbers, so they come later and can join its table.
  for (const { factor, key } of keyed.toSorted((a, b) => b.key - a.key)) {
    let merger = latest.get(key) ?? mergers.findLast(({ groups }) => (groups & key) === key);
    const scope = merger && unionOf([merger.scope, factor.scope]);
    if (merger && scope && (scope.length === merger.scope.length || sizeOf(cardinalities, scope) <= limit)) {
      merger.scope = scope;
    } else {
      merger = { groups: key, scope: unionOf([key & 1 ? columns : [], factor.scope]), factors: [] };
      mergers.push(merger);
    }
    merger.factors.push(factor);
    latest.set(key, merger);
  }
  const entries = mergers.reduce((sum, { scope }) => sum + sizeOf(cardinalities, scope), 0);
  return entries > ALL_ENTRIES && limit > 1
    ? merge({ cardinalities, factors, constant: 0 }, { axes, outer }, limit / 4)
    : mergers;
}

export function tile(model: FactorModel, arrangement: Arrangement): Tiling {
  const { cardinalities } = model;
  const { axes, outer } = arrangement;
  const [columns, rows, steps, lanes] = axes;
  const kindOf = ({ groups }: Merger) => [3, 1, 2, 0].indexOf(groups & 3);
  const mergers = merge(model, arrangement, TABLE_ENTRIES).toSorted((a, b) => kindOf(a) - kindOf(b));
  const sizes = axes.map((axis) => sizeOf(cardinalities, axis)) as Axes<number>;
  const heights = new Float64Array(mergers.reduce((sum, { scope }) => sum + sizeOf(cardinalities, scope), 0));
  const maps = new Int32Array(mergers.length * mapLength(sizes));

  let [start, at] = [0, 0];
  const tables = mergers.map(({ scope: members, factors }) => {
    const within = (variables: number[]) => variables.filter((i) => members.includes(i));
    // With the lanes last, neighbouring threads read neighbouring addresses.
    const inner = within([...steps, ...rows, ...columns, ...lanes]);
    const { scope, table } = sumFactors(cardinalities, factors, [...within(outer), ...inner]);
    heights.set(table, start);
    maps[at++] = sizeOf(cardinalities, within(lanes));
    for (let axis = 1; axis < 4; at += sizes[axis++])
      maps.set(offsetsIn(cardinalities, scope, axes[axis]), at);
    start += table.length;
    return { start: start - table.length, outer: within(outer), innerSize: sizeOf(cardinalities, inner) };
  });

  return {
    ...arrangement,
    cardinalities,
    sizes,
    parts: sizeOf(cardinalities, outer),
    heights,
    forbids: forbidsAny(model),
    ends: [0, 1, 2, 3].map((kind) => mergers.filter((each) => kindOf(each) <= kind).length) as Axes<number>,
    maps,
    tables,
  };
}

export const mapLength = ([, rows, steps, lanes]: Axes<number>): number => 1 + rows + steps + lanes;

export const partSize = ({ sizes }: Tiling): number => sizes.reduce((product, size) => product * size);

/** Writes where each table starts for one part. */
export function locatePart(tiling: Tiling, part: number, out: Int32Array, first = 0): void {
  const { cardinalities, tables } = tiling;
  const state = decode(cardinalities, tiling.outer, part, new Int32Array(cardinalities.length));
  tables.forEach(({ start, outer, innerSize }, k) => {
    out[first + k] = start + indexIn(cardinalities, outer, state) * innerSize;
  });
}

/** The state at an index within a part, which counts by column, then row, step and lane. */
export function stateAt({ cardinalities, axes, outer }: Tiling, part: number, index: number): Int32Array {
  const state = decode(cardinalities, outer, part, new Int32Array(cardinalities.length));
  return decode(cardinalities, axes.toReversed().flat(), index, state);
}
