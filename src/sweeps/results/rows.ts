// Every sample as a row of Parquet. All the files of a sweep have the same columns, so they read as one table.

import { parquetWriteBuffer, type ColumnSource } from "hyparquet-writer";
import { version } from "../../../package.json";
import { columnsOf, type Cell } from "../../methods/sweep/cell.ts";
import type { Folder } from "../../store/folder.ts";
import type { Layout } from "../layout.ts";
import { rowsFileOf, type SamplePiece } from "../pieces.ts";
import { axesOf } from "./axes.ts";
import { Chunks, type Column } from "./chunks.ts";

const whole = (name: string, data: Int32Array | BigInt64Array): ColumnSource => ({
  name,
  data,
  type: data instanceof Int32Array ? "INT32" : "INT64",
  encoding: "DELTA_BINARY_PACKED",
});

/** Takes a piece's scores in order, and writes its files. */
export function rowsWriter(folder: Folder<Layout>, cell: Cell, piece: SamplePiece): Chunks<void> {
  const { format, identity, backend, layout } = folder.manifest;
  const { axes } = layout.cells[piece.cell];
  const errorsAt = columnsOf(cell).length;
  const meansAt = errorsAt + cell.plans.length;
  const kvMetadata = [
    { key: "alphafield", value: JSON.stringify({ format, version, backend, spec: identity }) },
  ];
  let next = piece.first;

  async function write(columns: Column[], count: number): Promise<void> {
    const first = (next += count) - count;
    const samples = new BigInt64Array(count);
    for (let row = 0, sample = BigInt(first); row < count; row++) samples[row] = sample++;
    // The digits of random numbers do not compress, and a smaller model has no value for the last means.
    const measured = (name: string, k: number): ColumnSource => ({
      name,
      data: columns[k] ?? new Float64Array(count).fill(NaN),
      type: "DOUBLE",
      encoding: "PLAIN",
    });
    const columnData: ColumnSource[] = [
      whole("cell", new Int32Array(count).fill(piece.cell)),
      ...axesOf([axes]).map((name): ColumnSource =>
        name === "n" || name === "patterns"
          ? whole(name, new Int32Array(count).fill(axes[name]!))
          : { name, data: new Float64Array(count).fill(axes[name]!), type: "DOUBLE" },
      ),
      whole("sample", samples),
      ...cell.observables.map(measured),
      ...cell.plans.map(({ method }, k) => measured(`err_${method}`, errorsAt + k)),
      ...Array.from({ length: layout.means }, (_, i) => measured(`mean_${i}`, meansAt + i)),
    ];
    const bytes = parquetWriteBuffer({
      columnData: columnData.map((column) => ({ ...column, nullable: false })),
      codec: "UNCOMPRESSED",
      statistics: false,
      rowGroupSize: count,
      pageSize: 0,
      kvMetadata,
    });
    await folder.write(rowsFileOf(piece.cell, { first, count }), new Uint8Array(bytes));
  }
  return new Chunks(layout.rowsInFile, write);
}
