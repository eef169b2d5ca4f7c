// Edge lists: `n m`, then m lines of `i j w`, counted from 1. The one layout serves for max-cut and for QUBOs.

import { InputError } from "../../errors.ts";
import { checkCount } from "../limits.ts";
import {
  fromObjective,
  numbered,
  repeatDetector,
  settleVartype,
  type Interpretation,
  type Reading,
} from "./reader.ts";
import { isNumeric } from "./decimals.ts";
import { Table, errorAt } from "./table.ts";

/** BiqMac minimises xᵀQx, and MQLib maximises it. */
export type EdgeKind = "maxcut" | "biqmac" | "mqlib";

export function readEdges(text: string, options: Interpretation, kind: EdgeKind): Reading {
  const table = new Table(text, options.decimal);
  const { remarks } = table;
  const rows = table.records();
  const head = rows.next().value;
  if (!head || isNumeric(head.cells[2] ?? ""))
    throw new InputError(
      `${head ? `line ${head.line}: ` : ""}an edge list must begin with its numbers of nodes and of edges`,
    );
  const [n, count] = ["the number of nodes", "the number of edges"].map((what, k) =>
    table.whole(head, k, what),
  );
  if (head.cells.length > 2) table.passOver({ ...head, cells: head.cells.slice(2) });
  checkCount("couplings", count);
  const labels = numbered(n, 1);

  const repeats = repeatDetector(n);
  let constant = 0;
  const terms = Array.from(rows, (row) => {
    const [i, j, weight] = table.triple(row, 1, n);
    if (repeats(i - 1, j - 1))
      throw errorAt(row, `the edge ${i} ${j} is given twice: list each once, in either order`);
    // Q is symmetric, and only one triangle is listed.
    if (kind !== "maxcut") return [i - 1, j - 1, i === j ? weight : 2 * weight];
    if (i === j)
      throw errorAt(
        row,
        `node ${i} has a loop, which a max-cut cannot: for a QUBO give --format biqmac or --format mqlib`,
      );
    // An edge is cut when (1 − s·s′)/2 is 1.
    constant += weight / 2;
    return [i - 1, j - 1, -weight / 2];
  });
  table.checkDecimals();
  if (terms.length !== count)
    throw errorAt(head, `${count} edges are announced, but the file has ${terms.length}`);
  const vartype = kind === "maxcut" ? "spin" : settleVartype("binary", options.vartype, remarks);
  return fromObjective({ labels, vartype, terms, constant, maximized: kind !== "biqmac" }, options, remarks);
}
