// Long work is cut into pieces that follow from the job and the kind of device alone. Their results are put together in
// order, so it makes no difference which of them were stored by an earlier run, or came from another shard.

import type { Range } from "../devices/batching.ts";
import type { Grain } from "../devices/device.ts";
import type { Piece } from "../store/folder.ts";
import type { Job } from "./job.ts";

/** A folder holds no more for one pass or one sweep. */
export const MAX_PIECES = 2 ** 20;

/** Enough that an interruption loses little, and that shards come out even. */
const PIECES_IN_A_PASS = 256;

export const powerOfTwoUpTo = (value: number): number => 2 ** Math.floor(Math.log2(Math.max(value, 1)));

/** The states in each piece of a pass. */
export function pieceStates({ least, most }: Grain, states: number): number {
  return Math.max(Math.min(Math.max(states / PIECES_IN_A_PASS, least), most), states / MAX_PIECES);
}

export interface Stretch extends Piece, Range {}

/** Cuts a pass over `units` runs of `unitStates` states. `subject` is all that its results depend on. */
export function* cutPass(
  job: Job,
  subject: unknown,
  units: number,
  unitStates: number,
  stateCost = 1,
): Generator<Stretch> {
  const size = Math.ceil(pieceStates(job.grain, units * unitStates) / unitStates);
  const key = job.folder?.keyOf(subject);
  for (let first = 0; first < units; first += size) {
    const count = Math.min(size, units - first);
    yield { name: `pass-${key}-${first / size}`, cost: count * unitStates * stateCost, first, count };
  }
}

/** For a pass whose pieces add up exactly, which need not be cut unless they are to be stored. */
export function eachStretch<Found>(
  job: Job,
  subject: unknown,
  units: number,
  unitStates: number,
  compute: (range: Range) => Promise<Found>,
  stateCost = 1,
): AsyncIterable<Found> {
  const whole = { name: "", cost: 0, first: 0, count: units };
  return job.gather(
    job.folder ? cutPass(job, subject, units, unitStates, stateCost) : [whole],
    async function* (pieces) {
      for (const piece of pieces) yield await compute(piece);
    },
  );
}
