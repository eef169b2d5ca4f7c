// A square matrix as text, with or without a header row and an index column.

import { InputError } from "../../errors.ts";
import { checkCount } from "../limits.ts";
import type { Label } from "../model-file.ts";
import type { Matrix } from "./matrix.ts";
import type { Interpretation } from "./reader.ts";
import { isNumeric } from "./decimals.ts";
import { Table, counts, errorAt, type Row } from "./table.ts";

const isName = (cell: string) =>
  cell !== "" && !isNumeric(cell) && !/^[+-]?(nan?|inf(inity)?|#?n\/a)$/i.test(cell);

const same = (a: string[], b: string[]) => a.length === b.length && a.every((cell, k) => cell === b[k]);

const labelOf = (cell: string): Label =>
  String(Number(cell)) === cell && isNumeric(cell) ? Number(cell) : cell;

/** Numbers label variables only if they are whole and rising. A symmetric matrix's first row repeats its first column too. */
const areLabels = (cells: string[]) =>
  !cells.some(isNumeric) ||
  cells.every((cell, k) => /^\d+$/.test(cell) && (k === 0 || +cell > +cells[k - 1]));

/** Whether a row that follows only titles and headers begins the data, sound or damaged. */
function isData([first, ...rest]: string[], header: Row | undefined): boolean {
  if (isNumeric(first)) return true;
  if (!rest.some(isNumeric)) return false;
  return (
    (header?.cells.length ?? 0) >= Math.max(rest.length, 2) ||
    (!rest.some(isName) && !(first === "" && areLabels(rest)))
  );
}

/** A row keeps only its first cell as text, since a large matrix's cells would not fit in memory. */
interface Line extends Row {
  width: number;
  values: Float64Array;
}

export function readCsv(text: string, { decimal }: Interpretation): Matrix {
  const table = new Table(text, decimal);
  const above: Row[] = [];
  const lines: Line[] = [];
  for (const row of table.rows()) {
    const { cells } = row;
    if (lines.length === 0 && !isData(cells, above.at(-1))) {
      if (above.push(row) > 1) table.passOver(above.shift()!);
      continue;
    }
    // One of each is allowed for a header and an index.
    checkCount("rows in its matrix", Math.max(lines.length, cells.length - 1));
    const values = new Float64Array(cells.length);
    for (let k = 1; k < cells.length; k++) values[k] = table.number(row, k, `cell ${k + 1}`);
    lines.push({
      line: row.line,
      cells: lines.length === 0 ? cells : [cells[0]],
      width: cells.length,
      values,
    });
  }
  if (lines.length === 0) throw new InputError("the file holds no rows of numbers");
  const { width } = lines.at(-1)!;
  let [header]: (Row | undefined)[] = above;

  // A header of numbers shows only in the shape: one row too many, which counts or repeats the index.
  const firsts = () => lines.map(({ cells }) => cells[0]);
  const top = lines[0].cells;
  const names = top.slice(top.length - (lines.length - 1));
  const repeatsIndex =
    areLabels(names) && same(names, firsts().slice(1)) && (top.length < width || isName(top[0]));
  const hasHeader = (header?.cells.length ?? 0) >= Math.max(width - 1, 2);
  if (lines.length > 1 && !hasHeader && (repeatsIndex || (lines.length === width + 1 && counts(top)))) {
    if (header) table.passOver(header);
    header = lines.shift();
  }

  const n = lines.length;
  const ragged = lines.find((line) => line.width !== lines[0].width);
  if (ragged)
    throw errorAt(
      ragged,
      `the row has ${ragged.width} cells, but line ${lines[0].line} has ${lines[0].width}`,
    );
  const heads = header && [n, n + 1].includes(header.cells.length) ? header.cells.slice(-n) : undefined;
  const indexed =
    width === n + 1 && (firsts().every(isName) || counts(firsts()) || same(heads ?? [], firsts()));
  if (!indexed && width !== n) {
    const hint = width === 3 ? "; for lines of i, j and a value, give --format coo" : "";
    throw new InputError(`the matrix has ${n} rows of ${width} cells, but must be square${hint}`);
  }
  if (!indexed) for (const line of lines) line.values[0] = table.number(line, 0, "cell 1");
  table.checkDecimals();
  checkCount("rows in its matrix", n);

  // pandas numbers the rows when only the columns have names.
  if (header && heads && indexed && !same(heads, firsts()) && same(heads.toSorted(), firsts().toSorted()))
    throw errorAt(header, "the columns are in a different order from the rows: put them in the same");
  const named = heads && (indexed || header!.cells.length === n) ? heads : undefined;
  if (header && !named) table.passOver(header);
  const labels = (named ?? (indexed ? firsts() : undefined))?.map(labelOf);
  return { n, at: (i, j) => lines[i].values[j + Number(indexed)], labels, remarks: table.remarks };
}
