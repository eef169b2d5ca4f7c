// How a sweep's samples are cut into pieces. No cut depends on how many samples there are, so a sweep can be extended.

import type { Range } from "../devices/batching.ts";
import { powerOfTwoUpTo } from "../jobs/pieces.ts";
import type { Piece } from "../store/folder.ts";
import { samplesIn, type Layout } from "./layout.ts";

export interface SamplePiece extends Piece, Range {
  /** Its index. */
  cell: number;
}

/** A piece has at most this share of the samples before it, so that files are few and yet an interruption loses little. */
const GROWTH = 1 / 8;

export const ROWS = "rows";

/** Names sort in the order of the cells and the samples. */
const nameOf = (cell: number, { first, count }: Range) =>
  `${String(cell).padStart(5, "0")}-${String(first).padStart(13, "0")}-${count}`;

export const rowsFileOf = (cell: number, range: Range): string => `${ROWS}/${nameOf(cell, range)}.parquet`;

/** The cell and the samples that a piece's file, or a file of rows, is named for. */
export function parseName(file: string): (Range & { cell: number }) | undefined {
  const [, cell, first, count] = (/\/(\d+)-(\d+)-(\d+)\.(json|parquet)$/.exec(file) ?? []).map(Number);
  return count > 0 ? { cell, first, count } : undefined;
}

export function* piecesOf(layout: Layout, samples: number, rows = false): Generator<SamplePiece> {
  const { rowsInFile } = layout;
  for (const [cell, each] of layout.cells.entries()) {
    for (let first = 0, end = samplesIn(each, samples); first < end;) {
      const count = Math.min(Math.max(powerOfTwoUpTo(GROWTH * first), each.least), each.most, end - first);
      const files = Array.from({ length: rows ? Math.ceil(count / rowsInFile) : 0 }, (_, k) =>
        rowsFileOf(cell, {
          first: first + k * rowsInFile,
          count: Math.min(rowsInFile, count - k * rowsInFile),
        }),
      );
      yield { name: nameOf(cell, { first, count }), cost: count * each.cost, files, cell, first, count };
      first += count;
    }
  }
}
