// Computes a sweep's pieces, with the device kept busy from one to the next.

import { batches, tee } from "../devices/batching.ts";
import { cpuDevice } from "../devices/cpu/cpu.ts";
import type { Job } from "../jobs/job.ts";
import type { Cell } from "../methods/sweep/cell.ts";
import type { Layout } from "./layout.ts";
import type { SamplePiece } from "./pieces.ts";
import type { Chunks } from "./results/chunks.ts";
import { Tally, type Tallied } from "./results/tally.ts";
import { scoresOf } from "./scores.ts";

export interface Work {
  job: Job;
  layout: Layout;
  cellAt(index: number): Cell;
  /** Of all that the job computes, which decides whether threads are worth starting. */
  cost: number;
  /** Where a piece's rows go, if they are kept. */
  rowsOf?: (cell: Cell, piece: SamplePiece) => Chunks<void>;
}

/** Pieces of one cell that go to the device as one stream. */
const STREAM = 4096;

/** A device that gives this many samples at a time will soon give more, and must not wait for a piece's statistics or rows. */
const QUICK_BATCH = 128;
const MAX_CLOSING = 2;

export async function* computePieces(work: Work, all: Iterable<SamplePiece>): AsyncGenerator<Tallied> {
  const { job, layout, cost, rowsOf } = work;
  const closing: { closed: boolean; tallied: Promise<[Tallied, unknown]> }[] = [];
  async function* closed(most: number) {
    while (closing.length > most || closing[0]?.closed) yield (await closing.shift()!.tallied)[0];
  }

  try {
    for (const group of batches(
      all,
      () => STREAM,
      ({ cell }) => cell,
    )) {
      const cell = work.cellAt(group[0].cell);
      const device = layout.cells[group[0].cell].onCpu ? cpuDevice(cost) : job.device;
      const [pieces, nextPiece] = tee(group);
      let open: { tally: Tally; rows?: Chunks<void>; left: number } | undefined;
      for await (const scores of scoresOf(job, device, cell, pieces)) {
        if (!open) {
          const piece = nextPiece();
          open = { tally: new Tally(cell, piece), rows: rowsOf?.(cell, piece), left: piece.count };
        }
        await open.tally.add(scores);
        await open.rows?.add(scores.columns, scores.count);
        if ((open.left -= scores.count) > 0) {
          if (closing.length > 0) yield* closed(MAX_CLOSING);
          continue;
        }
        const entry = { closed: false, tallied: Promise.all([open.tally.close(), open.rows?.close()]) };
        // A failure is thrown when its turn comes.
        entry.tallied.then(
          () => (entry.closed = true),
          () => (entry.closed = true),
        );
        closing.push(entry);
        open = undefined;
        yield* closed(scores.count > QUICK_BATCH ? MAX_CLOSING : 0);
      }
    }
  } catch (error) {
    // What is finished is worth keeping.
    yield* closed(0);
    throw error;
  }
  yield* closed(0);
}
