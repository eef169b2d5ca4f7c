// Elimination as a solver. It runs on the CPU, with a thread for each temperature.

import { cores } from "#platform";
import { batches, mapEach } from "../devices/batching.ts";
import type { Workload } from "../devices/choose.ts";
import { onCpu } from "../devices/cpu/cpu.ts";
import type { Input, Output } from "../devices/cpu/tasks.ts";
import type { Job } from "../jobs/job.ts";
import type { Complex } from "../math/complex.ts";
import { pick, uniforms } from "../math/random.ts";
import { averagesOf, energyGap, measuredFrom, termsOf } from "../methods/eliminate/measure.ts";
import { FIRST_NODES, findSaddle } from "../methods/eliminate/contour.ts";
import { ECHO_DRAWS, neighbourhoodsOf } from "../methods/eliminate/echoes.ts";
import { components, isExponential, mix } from "../methods/eliminate/mixture.ts";
import type { Mixable } from "../methods/eliminate/series.ts";
import { mayBeNarrow } from "../methods/eliminate/narrow.ts";
import { plan, type Plan } from "../methods/eliminate/plan.ts";
import { MAX_ENTRIES, countSteps, type Tree } from "../methods/eliminate/tree.ts";
import { signOf } from "../methods/enumerate/terrain.ts";
import { TIE, needsEscort, type Extremes, type LowestStates, type Question } from "../methods/exact.ts";
import { extentOf, stateEnergy } from "../models/factor-model.ts";
import { checkPeak, peakOf, type Law } from "../models/law.ts";
import { asFactorModel, type Model } from "../models/model.ts";
import { DRAWS, NothingAllowed, type Answer, type Solver } from "./solver.ts";

/** In enumerated states that take as long: one product and one step, on the way up and down together. */
const PRODUCT_COST = 5;
const STEP_COST = 200;

/** A quadrature gives up after this many nodes, or on a small tree after about a second. */
const MAX_NODES = 3072;
const SPARE_EFFORT = 2 ** 28;
const NODE_COST = 5000;

/** Real passes that take as long as a typical answer, the extremes included. */
const passesFor = ({ r }: Law) => (r === 0 ? 2 : 3 * FIRST_NODES);

/** Each thread holds all the messages, so a large tree gets few threads. */
const threadsFor = ({ starts }: Tree) => Math.floor(MAX_ENTRIES / starts.at(-1)!);

/** The states of highest and of lowest E, and how far apart they are. */
interface Ends {
  highest: Int32Array;
  lowest: Int32Array;
  extremes: Extremes;
  spread: number;
}

type TreeTask = "marginals" | "bestStates" | "drawFromTree";

export class Eliminator implements Solver {
  readonly method = "eliminate";
  readonly concurrency: number;
  /** An answer gives up, and reports its error, once it has cost this much. */
  budget = Infinity;
  private readonly passCost: number;
  private readonly magnitude: number;
  private ends: Promise<Ends> | undefined;

  /** For a model whose elimination under these laws would cost less than `ceiling`. */
  static within(
    job: Job,
    model: Model,
    scopes: () => number[][],
    laws: Law[],
    ceiling: number,
  ): Eliminator | undefined {
    const passes = laws.reduce((sum, law) => sum + passesFor(law), 0);
    const products = ceiling / (passes * PRODUCT_COST);
    // Planning takes time and memory of its own, and each variable and factor comes to at least a step.
    const least = passes * STEP_COST * (model.cardinalities.length + model.factors.length);
    const found =
      least < ceiling &&
      mayBeNarrow(model, products) &&
      plan(asFactorModel(model), scopes(), products, passes);
    const eliminator = found ? new Eliminator(job, found, laws) : undefined;
    return eliminator && passes * eliminator.passCost < ceiling ? eliminator : undefined;
  }

  private constructor(
    private readonly job: Job,
    private readonly plan: Plan,
    laws: Law[],
  ) {
    // A quadrature's nodes fill the threads, but at α = 1 an answer has only one.
    this.concurrency = laws.every(({ r }) => r === 0) ? Math.min(threadsFor(plan.tree), 2 * cores()) : 1;
    this.passCost = PRODUCT_COST * plan.tree.work + STEP_COST * countSteps(plan.tree);
    this.magnitude = extentOf({ ...plan.model, factors: plan.leaves }).magnitude;
  }

  workload(law: Law): Workload {
    return { cost: passesFor(law) * this.passCost, beyondGpu: "elimination has no GPU kernel" };
  }

  async extremes(): Promise<Extremes> {
    return (await this.findEnds()).extremes;
  }

  async answer(law: Law, question: Question): Promise<Answer> {
    const { scopes, thermal } = question;
    const { peak, extremes, slope, mixable } = await this.view(law);
    const maxNodes = Math.min(
      this.budget / this.passCost,
      Math.max(MAX_NODES, SPARE_EFFORT / (this.passCost + NODE_COST)),
    );
    const { series, error } = await mix(mixable, needsEscort(law, question), thermal, maxNodes);
    const [plain, tilted = plain] = series.map((each, k) =>
      averagesOf(this.plan, each, slope, k === 0 ? scopes : []),
    );
    // Above α = 1 a small bracket magnifies any rounding that splits a tie for the likeliest state.
    const gain = law.r < 0 ? (1 - law.r) / peak.bracket : 1 / Math.max(peak.bracket, 1);
    const rounding = Number.EPSILON * Math.abs(law.beta) * this.magnitude * gain;
    return { peak, extremes, plain, escort: tilted, error, rounding };
  }

  async lowestStates(count: number): Promise<LowestStates> {
    const { model, tree } = this.plan;
    const [{ states, ties }] = await this.all(
      "bestStates",
      [{ direction: 1, count, tie: TIE * this.magnitude }],
      tree,
    );
    return {
      levels: states.map((state) => ({ state, energy: 0 - stateEnergy(model, state) })),
      degeneracy: ties,
    };
  }

  async draw(law: Law, rows: number, seed: number): Promise<Int32Array | undefined> {
    const rowCost = (STEP_COST * countSteps(this.plan.tree)) / 2;
    this.job.extend(1.25 * rows * rowCost);
    const { tree, slope, mixable } = await this.view(law);
    const n = tree.variables;
    const thinned = law.r > 0 && !isExponential(mixable);
    const mixture = thinned
      ? [{ beta: 1 + (await findSaddle(mixable)).shift, logSize: 0 }]
      : await components(mixable);
    const largest = mixture.reduce((most, { logSize }) => Math.max(most, logSize), -Infinity);
    const weights = Float64Array.from(mixture, ({ logSize }) => Math.exp(logSize - largest));
    const uniform = uniforms({ seed, n, sample: 0, purpose: DRAWS });
    const chosen = Int32Array.from({ length: rows }, () => pick(weights, uniform()));
    const order = Uint32Array.from(chosen.keys()).sort((a, b) => chosen[a] - chosen[b] || a - b);

    // Each task starts with a pass, so it draws enough rows to make that worthwhile.
    const groups = batches(
      order,
      () => Math.max(4 * this.passCost, 2 ** 23) / rowCost,
      (row) => chosen[row],
    );
    const requests = mapEach(groups, (some) => ({
      slope,
      beta: mixture[chosen[some[0]]].beta,
      r: thinned ? law.r : 0,
      streams: some.map((row) => ({ seed, n, sample: 1 + row, purpose: DRAWS })),
    }));
    const states = new Int32Array(rows * n);
    let next = 0;
    for await (const drawn of this.run("drawFromTree", requests, tree, rows * rowCost + this.passCost)) {
      if (!drawn) return undefined;
      for (let at = 0; at < drawn.length; at += n) states.set(drawn.subarray(at, at + n), n * order[next++]);
      this.job.advance((drawn.length / n) * rowCost);
    }
    return states;
  }

  findEnds(): Promise<Ends> {
    const wishes = ([1, -1] as const).map((direction) => ({ direction, count: 1 }));
    return (this.ends ??= this.all("bestStates", wishes, this.plan.tree).then((found) => {
      if (found[0].states.length === 0) throw new NothingAllowed();
      const [highest, lowest] = found.map(({ states }) => states[0]);
      const [min, max] = [highest, lowest].map((state) => 0 - stateEnergy(this.plan.model, state));
      return {
        highest,
        lowest,
        extremes: { min, max },
        spread: Math.max(energyGap(this.plan, highest, lowest), 0),
      };
    }));
  }

  /** The model as the quadrature sees it: x is `slope` times the energy's distance from the likeliest state. */
  private async view(law: Law) {
    const { plan } = this;
    const { r, beta } = law;
    const { highest, lowest, extremes, spread } = await this.findEnds();
    const peak = peakOf(law, -beta * (beta < 0 ? extremes.max : extremes.min), Math.abs(beta) * spread);
    checkPeak(law, peak);

    // The mean energy is read from x, so x must not vanish with β. This much changes no weight.
    const slope = signOf(beta) * Math.max(Math.abs(beta) / peak.bracket, 1e-30 / (spread || 1));
    const tree = measuredFrom(plan, beta < 0 ? lowest : highest);
    const mixable: Mixable = {
      r,
      terms: termsOf(tree, slope),
      firstLeaf: tree.starts[1],
      depth: -Math.abs(slope) * spread,
      logStates: plan.model.cardinalities.reduce((sum, states) => sum + Math.log(states), 0),
      evaluate: (betas) => {
        const scaled = betas.map(([re, im]): Complex => [slope * re, slope * im]);
        return this.run("marginals", scaled, tree, betas.length * this.passCost);
      },
      neighbourhoods: async (beta) => {
        const streams = Array.from({ length: ECHO_DRAWS }, (_, sample) => ({
          seed: 0,
          n: tree.variables,
          sample,
          purpose: DRAWS,
        }));
        const [draws] = await this.all("drawFromTree", [{ slope, beta, r: 0, streams }], tree);
        return neighbourhoodsOf(plan, draws!, slope);
      },
    };
    return { peak, extremes, tree, slope, mixable };
  }

  private async *run<Name extends TreeTask>(
    name: Name,
    inputs: Iterable<Input<Name>>,
    tree: Tree,
    cost: number,
  ): AsyncGenerator<Output<Name>> {
    for await (const output of onCpu<TreeTask>(cost, name, inputs, tree, threadsFor(tree))) {
      this.job.advance(this.passCost);
      yield output as Output<Name>;
    }
  }

  private async all<Name extends TreeTask>(
    name: Name,
    inputs: Input<Name>[],
    tree: Tree,
  ): Promise<Output<Name>[]> {
    const outputs: Output<Name>[] = [];
    for await (const output of this.run(name, inputs, tree, this.passCost)) outputs.push(output);
    return outputs;
  }
}
