// Elimination as a solver. It runs on the CPU, with a thread for each temperature.

import { cores } from "#platform";
import { batches, mapEach } from "../devices/batching.ts";
import type { Workload } from "../devices/choose.ts";
import { onCpu } from "../devices/cpu/cpu.ts";
import type { Job } from "../jobs/job.ts";
import { pick, uniforms } from "../math/random.ts";
import { findSaddle } from "../methods/eliminate/contour.ts";
import {
  Elimination,
  PRODUCT_COST,
  STEP_COST,
  passesFor,
  passCostOf,
  type Runner,
  type TreeOutput,
  type TreeTask,
} from "../methods/eliminate/elimination.ts";
import { components, isExponential } from "../methods/eliminate/mixture.ts";
import { mayBeNarrow } from "../methods/eliminate/narrow.ts";
import { plan, type Plan } from "../methods/eliminate/plan.ts";
import { countSteps, threadsFor } from "../methods/eliminate/tree.ts";
import { DRAWS, TIE, type Extremes, type LowestStates } from "../methods/exact.ts";
import { stateEnergy } from "../models/factor-model.ts";
import type { Law } from "../models/law.ts";
import { asFactorModel, type Model } from "../models/model.ts";
import type { Solver } from "./solver.ts";

const onThreads = (job: Job): Runner =>
  async function* (name, inputs, tree, cost) {
    for await (const output of onCpu<TreeTask>(cost, name, inputs, tree, threadsFor(tree))) {
      job.advance(passCostOf(tree));
      yield output as TreeOutput<typeof name>;
    }
  };

export class Eliminator extends Elimination implements Solver {
  readonly method = "eliminate";
  readonly concurrency: number;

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
    plan: Plan,
    laws: Law[],
  ) {
    super(plan, onThreads(job));
    // A quadrature's nodes fill the threads, but at α = 1 an answer has only one.
    this.concurrency = laws.every(({ r }) => r === 0) ? Math.min(threadsFor(plan.tree), 2 * cores()) : 1;
  }

  workload(law: Law): Workload {
    return { cost: passesFor(law) * this.passCost, beyondGpu: "elimination has no GPU kernel" };
  }

  async extremes(): Promise<Extremes> {
    return (await this.findEnds()).extremes;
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
}
