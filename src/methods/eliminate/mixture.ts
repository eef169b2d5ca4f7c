// Power-law sums from Boltzmann ones: each is the same mixture of them as the weight is of exponentials (nodes.ts).

import { over, times, type Complex } from "../../math/complex.ts";
import type { Marginals } from "./boltzmann.ts";
import { boltzmannNode, contourNode, eulerRule, type Contour, type Node } from "./nodes.ts";

/** A model whose weights are (1 + r·x)₊^(1/r), with x = 0 at its likeliest state. */
export interface Mixable {
  r: number;
  /** Each leaf entry's share of x: zero where it is forbidden. */
  terms: Float64Array;
  /** The size of leaf 0. */
  firstLeaf: number;
  /** The lowest x. */
  depth: number;
  logStates: number;
  /** The marginals under e^(βx), for each β in turn. */
  evaluate(betas: Complex[]): AsyncIterable<Marginals>;
}

/** Results are exact when the quadrature's estimate of its own error is below this. */
export const TOLERANCE = 1e-9;
export const FIRST_NODES = 24;
export const MAX_NODES = 3072;

/** Terms this much larger than their sum would leave it to rounding. */
const MAX_CANCELLATION = 1e3;

/** One node's Σ e^(βx) and Σ x·e^(βx), and the largest modulus among its marginals. */
interface Term extends Marginals {
  total: Complex;
  moment: Complex;
  largest: number;
}

function termOf({ terms, firstLeaf }: Mixable, marginals: Marginals): Term {
  const { re, im } = marginals;
  let [totalRe, totalIm, momentRe, momentIm, largest] = [0, 0, 0, 0, 0];
  for (let at = 0; at < re.length; at++) {
    const imaginary = im ? im[at] : 0;
    if (at < firstLeaf) [totalRe, totalIm] = [totalRe + re[at], totalIm + imaginary];
    momentRe += terms[at] * re[at];
    momentIm += terms[at] * imaginary;
    if (terms[at] !== 0) largest = Math.max(largest, Math.abs(re[at]) + Math.abs(imaginary));
  }
  largest = Math.max(largest, Math.hypot(totalRe, totalIm));
  return { ...marginals, total: [totalRe, totalIm], moment: [momentRe, momentIm], largest };
}

/** A quadrature sum in the making. Everything in it is relative to e^logScale. */
export class Series {
  logScale = -Infinity;
  readonly marginals: Float64Array;
  /** Σ w, Σ w·x, Σ w·x², Σ w·log w, and a sum that is zero for an exact rule. */
  readonly sums = { total: 0, moment: 0, square: 0, logs: 0, residue: 0 };
  /** The logarithm of each node's largest term, by its height on the contour. */
  readonly sizes: { y: number; logSize: number }[] = [];

  /** Since ∂w/∂x is the escort weight, the escort's rule has β·c in place of c. */
  constructor(
    length: number,
    private readonly escort: boolean,
  ) {
    this.marginals = new Float64Array(length);
  }

  /** `nudge` is the imaginary part that was added to a real β, which makes Im Σ x·e^(βx) its derivative. */
  add(node: Node, term: Term, nudge: number): void {
    const { marginals, sums } = this;
    const factor = this.escort ? times(node.factor, node.beta) : node.factor;
    const logSize = node.logSize + term.logScale + Math.log(Math.hypot(...factor) * term.largest);
    if (logSize === -Infinity) return;
    this.sizes.push({ y: node.beta[1], logSize });
    if (logSize > this.logScale) this.rescale(logSize);

    const c = times(factor, [Math.exp(node.logSize + term.logScale - this.logScale), 0]);
    const { re, im } = term;
    for (let at = 0; at < re.length; at++) marginals[at] += c[0] * re[at] - (im ? c[1] * im[at] : 0);
    const [total, moment] = [times(c, term.total), times(c, term.moment)];
    const inverse = over([Number(this.escort), 0], node.beta);
    sums.total += total[0];
    sums.moment += moment[0];
    sums.square += nudge ? moment[1] / nudge : times(moment, node.energy)[0];
    sums.logs += times(total, node.logWeight)[0];
    sums.residue += moment[0] - times(total, [node.energy[0] - inverse[0], node.energy[1] - inverse[1]])[0];
  }

  /** The terms of the nodes from height `from` on, as a share of the total. */
  share(from: number): number {
    const sum = this.sizes.reduce(
      (sum, { y, logSize }) => sum + (y < from ? 0 : Math.exp(logSize - this.logScale)),
      0,
    );
    return sum / Math.abs(this.sums.total);
  }

  private rescale(logScale: number): void {
    const scale = Math.exp(this.logScale - logScale);
    for (let at = 0; at < this.marginals.length; at++) this.marginals[at] *= scale;
    for (const key of Object.keys(this.sums) as (keyof Series["sums"])[]) this.sums[key] *= scale;
    this.logScale = logScale;
  }
}

export interface Mixture {
  /** The plain weights' series, then the escort's if it was wanted. */
  series: Series[];
  /** The quadrature's estimate of its own relative error. */
  error: number;
}

/** Small enough that e^(i·nudge·x) is linear in x. */
const nudgeFor = ({ depth }: Mixable) => 1e-12 / (-depth || 1);

async function addNodes(model: Mixable, series: Series[], nodes: Node[], nudge = 0): Promise<void> {
  let next = 0;
  for await (const marginals of model.evaluate(nodes.map(({ beta }) => [beta[0], beta[1] + nudge]))) {
    const [node, term] = [nodes[next++], termOf(model, marginals)];
    for (const each of series) each.add(node, term, nudge);
  }
}

/** The rule of positive nodes, for α ≥ 1. */
export function realRule({ r, depth, logStates }: Pick<Mixable, "r" | "depth" | "logStates">) {
  if (isExponential({ r, depth })) return { nodes: [boltzmannNode(1)], error: 0 };
  // All the states with larger brackets than this together weigh less than the likeliest one's rounding.
  return eulerRule(-1 / r, Math.min(Math.log1p(r * depth), -r * (40 + logStates)));
}

/** For α < 1: β − 1 where the integrand is least along the real axis, and a step that suits its width there. */
export async function findSaddle(model: Mixable): Promise<{ shift: number; step: number }> {
  const s = 1 / model.r;
  const nudge = nudgeFor(model);
  let [low, high, shift] = [1 / s, Infinity, 1 / s];
  for (let tries = 1; ; tries++) {
    let [mean, variance] = [0, 0];
    for await (const marginals of model.evaluate([[1 + shift, nudge]])) {
      const { total, moment } = termOf(model, marginals);
      const [re, im] = over(moment, total);
      [mean, variance] = [re, Math.max(im / nudge, 0)];
    }
    const slope = mean + (s * shift - 1) / (1 + shift);
    const curvature = variance + (s + 1) / (1 + shift) ** 2;
    const step = 0.5 / Math.sqrt(curvature);
    if (Math.abs(slope / curvature) < step / 2 || tries === 60) return { shift, step };
    [low, high] = slope < 0 ? [shift, high] : [low, shift];
    const newton = shift - slope / curvature;
    // Newton's steps alone can crawl, or swing between two phases.
    const inside = newton > low && newton < high && (tries % 3 !== 0 || high === Infinity);
    shift = inside ? newton : Math.sqrt((1 + low) * (1 + high)) - 1;
  }
}

/** For α < 1. Lengthens the contour while its tail counts, and halves the step while the residue does. */
async function followContour(
  model: Mixable,
  series: Series[],
  thermal: boolean,
  maxNodes: number,
): Promise<number> {
  const { r, depth } = model;
  let { shift, step } = await findSaddle(model);
  // Bending to the left makes the terms die quickly, but only if every bracket is positive.
  const contour: Contour = { s: 1 / r, shift, bend: 1 + r * depth > 0 ? 1 / 4 : 0 };
  const nodesAt = (first: number, stride: number, count: number) =>
    Array.from({ length: count }, (_, k) => contourNode(contour, (first + k * stride) * step));
  const worst = (of: (each: Series) => number) => Math.max(...series.map(of));

  await addNodes(model, series, nodesAt(0, 1, FIRST_NODES));
  // The variance comes by parts, with an error that does not shrink with x. No aim can be finer than the logarithms' rounding.
  const aim =
    (TOLERANCE / 10) * (thermal ? Math.min(-depth, 1) : 1) + 2e-15 * (2 + Math.abs(series[0].logScale));
  for (let count = FIRST_NODES; ; count *= 2) {
    const tail = worst((each) => each.share(0.74 * count * step));
    const residue = worst(({ sums }) => Math.abs((step * sums.residue) / sums.total));
    if (Math.max(tail, residue) <= aim || 2 * count > maxNodes) {
      const sound = series.every((each) => each.sums.total > 0 && each.share(0) < MAX_CANCELLATION);
      for (const each of series) each.logScale += Math.log(step);
      return sound ? Math.max(tail, residue) : Infinity;
    }
    if (tail <= aim) step /= 2;
    await addNodes(model, series, tail > aim ? nodesAt(count, 1, count) : nodesAt(1, 2, count));
  }
}

/** Whether the weights and the escort's differ from exponentials by less than the quadrature could resolve. */
export const isExponential = ({ r, depth }: Pick<Mixable, "r" | "depth">): boolean =>
  Math.abs(r) * (1 + Math.abs(r)) * depth ** 2 < 1e-11;

export async function mix(
  model: Mixable,
  escort: boolean,
  thermal: boolean,
  maxNodes: number,
): Promise<Mixture> {
  const exponential = isExponential(model);
  const series = (escort ? [false, !exponential] : [false]).map(
    (each) => new Series(model.terms.length, each),
  );
  const nudge = thermal ? nudgeFor(model) : 0;
  if (exponential) {
    for (const [k, each] of series.entries())
      await addNodes(model, [each], [boltzmannNode(1 - k * model.r)], nudge);
    series[0].sums.logs = series[0].sums.moment;
    return { series, error: 0 };
  }
  if (model.r > 0) return { series, error: await followContour(model, series, thermal, maxNodes) };
  const { nodes, error } = realRule(model);
  await addNodes(model, series, nodes, nudge);
  return { series, error };
}

/** For α ≥ 1, where the distribution is itself a mixture of Boltzmann ones: each β, and its log weight. */
export async function components(model: Mixable): Promise<{ beta: number; logSize: number }[]> {
  const { nodes } = realRule(model);
  if (nodes.length === 1) return [{ beta: nodes[0].beta[0], logSize: 0 }];
  const found: { beta: number; logSize: number }[] = [];
  for await (const marginals of model.evaluate(nodes.map(({ beta }) => beta))) {
    const { beta, logSize } = nodes[found.length];
    found.push({
      beta: beta[0],
      logSize: logSize + marginals.logScale + Math.log(termOf(model, marginals).total[0]),
    });
  }
  return found;
}
