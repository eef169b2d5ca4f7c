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
  const terms: number[][] = [];
  const occurring = new Set<number>();
  for (const row of table.records()) {
    const term = table.triple(row);
    checkCount("variables", occurring.add(term[0]).add(term[1]).size);
    checkCount("couplings", terms.push(term));
  }
  table.checkDecimals();
  const { labels, positions } = positionsOf(occurring);
  for (const term of terms) [term[0], term[1]] = [positions.get(term[0])!, positions.get(term[1])!];
  const vartype = vartypeOf(text, options.vartype, table.remarks);
  return fromObjective({ labels, vartype, terms, constant: 0, maximized: false }, options, table.remarks);
}
