// Enumeration as a solver, for spin models and for factor models.

import type { Workload } from "../devices/choose.ts";
import { enumerationLimit, tableLimit } from "../devices/gpu/limits.ts";
import type { Job } from "../jobs/job.ts";
import { enumerateFactors, enumerateSpins } from "../jobs/passes.ts";
import { MAX_FACTOR_STATES, cover, covers } from "../methods/enumerate/factors.ts";
import { Landscape } from "../methods/enumerate/landscape.ts";
import type { Aim } from "../methods/enumerate/pass.ts";
import { MAX_ENUMERATED_SPINS, SpinPass } from "../methods/enumerate/spins.ts";
import { FactorTerrain, SpinTerrain, signOf, type Sign, type Terrain } from "../methods/enumerate/terrain.ts";
import { tile } from "../methods/enumerate/tiling.ts";
import type { Averages, Extremes, LowestStates, Question } from "../methods/exact.ts";
import { countStates, variablesOf, type FactorModel } from "../models/factor-model.ts";
import { checkPeak, type Law } from "../models/law.ts";
import { asFactorModel, asSpinModel, isPairwise, spinsAsFactors, type Model } from "../models/model.ts";
import type { SpinModel } from "../models/spin-model.ts";
import { drawByEnumeration } from "./draws.ts";
import { lowestStates, surveyFactors, surveySpins } from "./lowest.ts";
import { NothingAllowed, type Answer, type Solver } from "./solver.ts";

/** At α = 1 the escort is the distribution itself. */
export const aimsFor = ({ r }: Law, { scopes, thermal, escort }: Question): Aim[] =>
  r !== 0 && (thermal || escort) ? [{ scopes, thermal }, { escort: true }] : [{ scopes, thermal }];

/** Refuses a landscape that, by the extremes known so far, has no distribution. */
export function checkLandscape({ terrain, law, peak }: Landscape): void {
  if (terrain.top === -Infinity) throw new NothingAllowed();
  checkPeak(law, peak);
}

abstract class Enumerator<Kind extends Terrain> implements Solver {
  readonly method = "enumerate";
  private readonly terrains: Partial<Record<Sign, Kind>> = {};

  constructor(protected readonly job: Job) {}

  protected abstract explore(sign: Sign): Kind;
  protected abstract factorLandscape(law: Law): Landscape<FactorTerrain>;
  abstract extremes(law: Law): Promise<Extremes>;
  abstract answer(law: Law, question: Question): Promise<Answer>;
  abstract lowestStates(count: number): Promise<LowestStates>;

  protected terrain(sign: Sign): Kind {
    return (this.terrains[sign] ??= this.explore(sign));
  }

  landscape(law: Law): Landscape<Kind> {
    return new Landscape(this.terrain(signOf(law.beta)), law);
  }

  workload(law: Law, question: Question): Workload {
    const landscape = this.landscape(law);
    // Above α = 1 a single bad bracket is proof, so the search's best state can refuse a model at once.
    if (law.r < 0 && landscape.terrain.top > -Infinity) checkLandscape(landscape);
    return {
      cost: landscape.terrain.states * aimsFor(law, question).length,
      beyondGpu: enumerationLimit(landscape),
    };
  }

  draw(law: Law, rows: number, seed: number): Promise<Int32Array> {
    return drawByEnumeration(this.job, this.factorLandscape(law), rows, seed, checkLandscape);
  }
}

export function answerFrom({ terrain, law, peak }: Landscape, [plain, escort = plain]: Averages[]): Answer {
  const rounding = (Math.abs(law.beta) * terrain.rounding) / Math.max(peak.bracket, 1);
  return { peak, extremes: terrain.extremes, plain, escort, error: 0, rounding };
}

export class SpinEnumerator extends Enumerator<SpinTerrain> {
  constructor(
    job: Job,
    private readonly model: SpinModel,
  ) {
    super(job);
  }

  protected explore(sign: Sign): SpinTerrain {
    return new SpinTerrain(this.model, sign);
  }

  protected factorLandscape(law: Law): Landscape<FactorTerrain> {
    return new Landscape(new FactorTerrain(spinsAsFactors(this.model), signOf(law.beta)).search(), law);
  }

  async extremes(law: Law): Promise<Extremes> {
    const [{ landscape }] = await enumerateSpins(this.job, [new SpinPass(this.landscape(law), undefined)]);
    return landscape.terrain.extremes;
  }

  /** The passes that an answer takes. Those of many answers can go to the device together. */
  passes(law: Law, question: Question): SpinPass[] {
    const landscape = this.landscape(law);
    return aimsFor(law, question).map((aim) => new SpinPass(landscape, aim));
  }

  static answerFrom(settled: SpinPass[]): Answer {
    checkLandscape(settled[0].landscape);
    return answerFrom(
      settled[0].landscape,
      settled.map((pass) => pass.averages()),
    );
  }

  async answer(law: Law, question: Question): Promise<Answer> {
    return SpinEnumerator.answerFrom(await enumerateSpins(this.job, this.passes(law, question)));
  }

  lowestStates(count: number): Promise<LowestStates> {
    const tables = new FactorTerrain(spinsAsFactors(this.model), 1);
    return lowestStates(this.job, tables, count, surveySpins(this.job, this.terrain(1)));
  }
}

export class FactorEnumerator extends Enumerator<FactorTerrain> {
  constructor(
    job: Job,
    private readonly model: FactorModel,
  ) {
    super(job);
  }

  protected explore(sign: Sign): FactorTerrain {
    return new FactorTerrain(this.model, sign).search();
  }

  protected factorLandscape(law: Law): Landscape<FactorTerrain> {
    return this.landscape(law);
  }

  override workload(law: Law, question: Question): Workload {
    const { cost, beyondGpu } = super.workload(law, question);
    return { cost, beyondGpu: beyondGpu ?? tableLimit(this.model) };
  }

  async extremes(law: Law): Promise<Extremes> {
    const { terrain } = (await enumerateFactors(this.job, this.landscape(law), undefined)).landscape;
    if (terrain.top === -Infinity) throw new NothingAllowed();
    return terrain.extremes;
  }

  async answer(law: Law, question: Question): Promise<Answer> {
    const landscape = this.landscape(law);
    const found: Averages[] = [];
    for (const aim of aimsFor(law, question)) found.push(await this.averages(landscape, aim));
    return answerFrom(landscape, found);
  }

  lowestStates(count: number): Promise<LowestStates> {
    return lowestStates(this.job, this.terrain(1), count, surveyFactors(this.job, this.terrain(1)));
  }

  private async averages(landscape: Landscape<FactorTerrain>, aim: Aim): Promise<Averages> {
    const { job, model } = this;
    const { digits, heights, states } = landscape.terrain;
    const wanted = [...variablesOf(model).map((i) => [i]), ...(aim.scopes ?? [])];
    const tables = new Map<number[], number[]>();
    const split = wanted.map((scope) => digits.split(scope));
    const arrangements = cover(heights, job.device.axes, split);
    job.extend((arrangements.length - 1) * states);

    let scalars: ReturnType<SpinPass["scalars"]> | undefined;
    for (const arrangement of arrangements) {
      const scopes = split.filter((scope) => !tables.has(scope) && covers(arrangement, scope));
      const pass = scalars
        ? await enumerateFactors(job, landscape, { escort: aim.escort, scopes }, tile(heights, arrangement))
        : await enumerateFactors(job, landscape, { ...aim, scopes });
      checkLandscape(landscape);
      scalars ??= pass.scalars();
      for (const scope of scopes) tables.set(scope, pass.tableOver(scope));
    }
    const joints = wanted.map((scope, k) => digits.joinTable(scope, tables.get(split[k])!));
    return { ...scalars!, marginals: joints.splice(0, model.cardinalities.length), joints };
  }
}

/** Whether the spin kernels can give a model's marginals over these scopes. */
export const suitsSpins = (model: Model, scopes: number[][]): boolean =>
  scopes.every((scope) => scope.length <= 2) && isPairwise(model);

export const stateLimit = (spins: boolean): number => (spins ? 2 ** MAX_ENUMERATED_SPINS : MAX_FACTOR_STATES);

/** The enumerator for a model, unless it has too many states. */
export function enumeratorFor(job: Job, model: Model, scopes: number[][]): Solver | undefined {
  const spins = suitsSpins(model, scopes);
  if (countStates(model) > stateLimit(spins)) return undefined;
  return spins
    ? new SpinEnumerator(job, asSpinModel(model))
    : new FactorEnumerator(job, asFactorModel(model));
}
