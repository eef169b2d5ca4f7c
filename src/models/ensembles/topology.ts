// Which pairs of an ensemble's variables are coupled.

import { uniforms, type Stream } from "../../math/random.ts";

export type Topology =
  | { kind: "complete" }
  /** The first side runs fastest. */
  | { kind: "lattice"; sides: number[]; periodic: boolean }
  | { kind: "regular"; degree: number };

/** Takes an edge, with j < i. */
export type Visit = (i: number, j: number) => void;

export function countEdges(topology: Topology, n: number): number {
  if (topology.kind === "complete") return (n * (n - 1)) / 2;
  if (topology.kind === "regular") return (n * topology.degree) / 2;
  const { sides, periodic } = topology;
  return sides.reduce((sum, side) => sum + (periodic && side > 2 ? n : n - n / side), 0);
}

/** Only a regular graph depends on the stream. */
export function eachEdge(topology: Topology, stream: Stream, visit: Visit): void {
  const { n } = stream;
  if (topology.kind === "regular") return eachRegularEdge(topology.degree, stream, visit);
  for (let i = 0; i < n; i++) {
    if (topology.kind === "complete") for (let j = 0; j < i; j++) visit(i, j);
    else eachLatticeEdge(topology.sides, topology.periodic, i, visit);
  }
}

/** Twin of isEdge() in shaders/sweep/draw.wgsl. A side of two has one edge, periodic or not. */
function eachLatticeEdge(sides: number[], periodic: boolean, i: number, visit: Visit): void {
  for (let axis = 0, stride = 1; axis < sides.length; stride *= sides[axis++]) {
    const place = Math.floor(i / stride) % sides[axis];
    if (place > 0) visit(i, i - stride);
    if (periodic && place > 1 && place === sides[axis] - 1) visit(i, i - place * stride);
  }
}

/**
 * Starting again at every clash makes all graphs equally likely, but takes about e^((degree² − 1)/4) attempts. Above this
 * degree a clashing pair is drawn again, as Steger and Wormald do, which is uniform in the limit of large graphs.
 */
const MAX_UNIFORM_DEGREE = 4;
const REDRAWS = 200;

function eachRegularEdge(degree: number, stream: Stream, visit: Visit): void {
  const { n } = stream;
  // A dense graph is the complement of a sparse one.
  const drawn = Math.min(degree, n - 1 - degree);
  const uniform = uniforms(stream);
  const neighbours = new Int32Array(n * drawn);
  const [ends, degrees] = [new Int32Array(n * drawn), new Int32Array(n)];
  function areJoined(i: number, j: number): boolean {
    for (let at = i * drawn, end = at + degrees[i]; at < end; at++) if (neighbours[at] === j) return true;
    return false;
  }
  function take(left: number): number {
    const at = Math.floor(uniform() * left);
    const end = ends[at];
    ends[at] = ends[left - 1];
    return (ends[left - 1] = end);
  }

  for (let k = 0; k < ends.length; k++) ends[k] = k % n;
  for (let left = ends.length, clashes = 0; left > 0;) {
    const i = take(left);
    const j = take(left - 1);
    if (i !== j && !areJoined(i, j)) {
      neighbours[i * drawn + degrees[i]++] = j;
      neighbours[j * drawn + degrees[j]++] = i;
      left -= 2;
      clashes = 0;
    } else if (drawn <= MAX_UNIFORM_DEGREE || ++clashes > REDRAWS) {
      degrees.fill(0);
      left = ends.length;
    }
  }
  for (let i = 0; i < n; i++) {
    if (drawn < degree) for (let j = 0; j < i; j++) if (!areJoined(i, j)) visit(i, j);
    if (drawn < degree) continue;
    for (let at = i * drawn; at < (i + 1) * drawn; at++) if (neighbours[at] < i) visit(i, neighbours[at]);
  }
}
