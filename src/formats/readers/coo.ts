// dimod's COO text: lines of `u v bias`, to be minimised.

import { InputError } from "../../errors.ts";
import { checkCount } from "../limits.ts";
import type { Vartype } from "../model-file.ts";
import { fromObjective, positionsOf, settleVartype, type Interpretation, type Reading } from "./reader.ts";
import { Table } from "./table.ts";

export const VARTYPE_LINE = /^[ \t"]*#[ \t]*vartype[ \t]*[=:][ \t]*(\w*)/gim;

function vartypeOf(text: string, given: Vartype | undefined, remarks: string[]): Vartype {
  const stated = [...new Set(Array.from(text.matchAll(VARTYPE_LINE), ([, name]) => name.toLowerCase()))];
  const [only] = stated;
  if (stated.length === 1 && (only === "spin" || only === "binary"))
    return settleVartype(only, given, remarks);
  if (given) return given;
  const cause =
    only === undefined
      ? "does not say whether its variables are spins or bits"
      : `gives the vartype "${stated.join('" and "')}"`;
  throw new InputError(`the file ${cause}: give --vartype spin or --vartype binary`);
}

export function readCoo(text: string, options: Interpretation): Reading {
  const table = new Table(text, options.decimal);
  // Flat, since a list for each line of a large file would take several times the memory. A line has at least six characters.
  const cells = new Float64Array(3 * Math.ceil((text.length + 1) / 6));
  let count = 0;
  for (const row of table.records()) {
    checkCount("couplings", count + 1);
    cells.set(table.triple(row), 3 * count++);
  }
  table.checkDecimals();
  const occurring = new Float64Array(2 * count).map((_, k) => cells[k + (k >> 1)]);
  const { labels, positionOf } = positionsOf(occurring);
  function* terms() {
    for (let at = 0; at < 3 * count; at += 3)
      yield [positionOf(cells[at]), positionOf(cells[at + 1]), cells[at + 2]];
  }
  const vartype = vartypeOf(text, options.vartype, table.remarks);
  return fromObjective(
    { labels, vartype, terms: terms(), constant: 0, maximized: false },
    options,
    table.remarks,
  );
}
