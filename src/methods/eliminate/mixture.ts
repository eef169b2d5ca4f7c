// Power-law sums from Boltzmann ones: each is the same mixture of them as the weight is of exponentials (nodes.ts).

import { followContour } from "./contour.ts";
import { boltzmannNode, eulerRule } from "./nodes.ts";
import { Series, addNodes, nudgeFor, termOf, type Mixable } from "./series.ts";

/** In the logarithm, beside the largest term. */
const NEGLIGIBLE = 42;

export interface Mixture {
  /** The plain weights' series, then the escort's if it was wanted. */
  series: Series[];
  /** The quadrature's estimate of its own relative error. */
  error: number;
}

/** The rule of positive nodes, for α ≥ 1. */
function realRule({ r, depth, logStates }: Pick<Mixable, "r" | "depth" | "logStates">) {
  if (isExponential({ r, depth })) return { nodes: [boltzmannNode(1)], error: 0 };
  // All the states with larger brackets than this together weigh less than the likeliest one's rounding.
  return eulerRule(-1 / r, Math.min(Math.log1p(r * depth), -r * (40 + logStates)));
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
  // Σ e^(βx) only falls as β rises, which bounds the colder nodes. On a large model they are the costly half.
  await addNodes(model, series, nodes, nudge, (added, { logScale, total }) =>
    series.every((each) =>
      nodes.slice(added).every(({ logSize, beta }) => {
        const most = logSize + (each.escort ? Math.log(beta[0]) : 0) + logScale + Math.log(total[0]);
        return most < each.logScale - NEGLIGIBLE;
      }),
    ),
  );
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
