// Every reader of another tool's format. They load together, and only when one is needed.

import { InputError } from "../../errors.ts";
import { VARTYPE_LINE, readCoo } from "./coo.ts";
import { readCsv } from "./csv.ts";
import { readEdges } from "./edges.ts";
import { readLibdai } from "./libdai.ts";
import { fromMatrix } from "./matrix.ts";
import { readQubo } from "./qubo.ts";
import type { Interpretation, Reading } from "./reader.ts";
import { isNumeric } from "./decimals.ts";
import { Table } from "./table.ts";
import { readUai } from "./uai.ts";

export { readBqm } from "./bqm.ts";
export { fromMatrix } from "./matrix.ts";
export { readNpy } from "./npy.ts";
export { readUaiEvidence } from "./uai-evidence.ts";

const readMatrix = (text: string, options: Interpretation) => fromMatrix(readCsv(text, options), options);

export const TEXT_READERS = {
  uai: (text, options) => readUai(text, options, false),
  lg: (text, options) => readUai(text, options, true),
  fg: readLibdai,
  coo: readCoo,
  qubo: readQubo,
  maxcut: (text, options) => readEdges(text, options, "maxcut"),
  biqmac: (text, options) => readEdges(text, options, "biqmac"),
  mqlib: (text, options) => readEdges(text, options, "mqlib"),
  csv: readMatrix,
  tsv: readMatrix,
} satisfies Record<string, (text: string, options: Interpretation) => Reading>;

export type TextFormat = keyof typeof TEXT_READERS;

const EDGE_LIST =
  "the file looks like an edge list, which could be a max-cut or a QUBO: give --format maxcut, --format biqmac or --format mqlib, unless its first row of numbers has lost a cell";

/** The format that a text shows, where its name says nothing or only that it is a table. Nothing if it has no rows of numbers. */
export function recognise(text: string, options: Interpretation, isTable: boolean): TextFormat | undefined {
  if (text.search(VARTYPE_LINE) >= 0) return "coo";
  if (/^[ \t]*(MARKOV|BAYES)\b/m.test(text)) return "uai";
  if (/^[ \t]*p[\s,;]+qubo\b/m.test(text)) return "qubo";
  const rows: string[][] = [];
  for (const { cells } of new Table(text, options.decimal).rows()) {
    const words = cells.flatMap((cell) => cell.split(/\s+/));
    // A row may begin with its label, but one word and one number make a title.
    const isData = words.slice(words.length > 2 ? 1 : 0).every(isNumeric);
    if (isData && rows.push(words) === 5) break;
  }
  if (rows.length === 0) return isTable ? "csv" : undefined;

  const isTriple = (words: string[]) =>
    words.length === 3 &&
    words
      .slice(0, 2)
      .every((word) => isNumeric(word) && Number(word.replace(",", ".")) % 1 === 0 && !word.startsWith("-"));
  if (rows.length > 1 && rows[0].length === 2 && rows.slice(1).every(isTriple))
    throw new InputError(EDGE_LIST);
  if (rows.length > 1 && rows[0].length === 1 && rows[1].length === 1) return "fg";
  if (!rows.every(isTriple)) return "csv";
  // A few triples can also be a small matrix, with or without its index.
  try {
    readMatrix(text, { ...options, diagonal: "fields" });
  } catch {
    return isTable && rows.length === 3 ? "csv" : "coo";
  }
  if (isTable) return "csv";
  throw new InputError(
    "the file could be a small matrix, or lines of i, j and a value: give --format csv or --format coo",
  );
}
