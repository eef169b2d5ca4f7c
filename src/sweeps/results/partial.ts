// A sweep that takes its cells in turns, so that all of it can be shown while it runs.

import type { Job } from "../../jobs/job.ts";
import { powerOfTwoUpTo } from "../../jobs/pieces.ts";
import { samplesIn, type Layout } from "../layout.ts";
import type { SamplePiece } from "../pieces.ts";
import type { AnyResolvedSpec } from "../spec/spec.ts";
import { finishResult, type AnyCellResult, type AnySweepResult } from "./result.ts";
import { Total, type Tallied } from "./tally.ts";

/** A turn starts at this share of the least piece that is worth storing, and doubles up to the second. */
const [FIRST, LAST] = [2 ** -8, 2 ** -3];
const MAX_FIRST = 64;

const INTERVAL_MS = 100;

export function* turnsOf({ cells }: Layout, samples: number): Generator<SamplePiece> {
  const done = cells.map(() => 0);
  while (cells.some((each, cell) => done[cell] < samplesIn(each, samples))) {
    for (const [cell, each] of cells.entries()) {
      const first = done[cell];
      const wanted = Math.min(Math.max(first, Math.min(FIRST * each.least, MAX_FIRST)), LAST * each.least);
      const count = Math.min(powerOfTwoUpTo(wanted), samplesIn(each, samples) - first);
      if (count > 0) yield { name: "", cost: count * each.cost, cell, first, count };
      done[cell] += count;
    }
  }
}

/** `pieces` are those of `turnsOf`. */
export async function resultInTurns(
  job: Job,
  spec: AnyResolvedSpec,
  layout: Layout,
  pieces: AsyncIterable<Tallied>,
  onPartial: (result: AnySweepResult) => void,
): Promise<AnySweepResult> {
  const [turns, totals] = [turnsOf(layout, spec.samples), layout.cells.map(() => new Total())];
  const cells: AnyCellResult[] = [];
  const stale = new Set(layout.cells.keys());
  function refresh(): AnyCellResult[] {
    for (const k of stale)
      cells[k] = { ...layout.cells[k].axes, ...totals[k].outcome(spec, layout.cells[k]) };
    stale.clear();
    return [...cells];
  }
  let shownAt = -Infinity;
  for await (const piece of pieces) {
    const { cell } = turns.next().value as SamplePiece;
    totals[cell].add(piece);
    stale.add(cell);
    await job.breathe();
    if (performance.now() - shownAt < INTERVAL_MS) continue;
    onPartial({ ...job.provenance(), spec, cells: refresh() });
    shownAt = performance.now();
  }
  return finishResult(job, spec, refresh());
}
