// Numbers with either decimal mark, and with or without their thousands marked.

import { InputError } from "../../errors.ts";
import { parseNumber } from "../numbers.ts";
import type { Interpretation } from "./reader.ts";

const WITH_COMMA = /^[+\-−]?\d*,\d+(e[+-]?\d+)?$/i;

/** Numbers with their thousands marked, by the decimal mark that goes with that. */
const GROUPED = {
  point: /^[+\-−]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/,
  comma: /^[+\-−]?[1-9]\d{0,2}([.\u00a0\u202f]\d{3})+(,\d+)?$/,
};

export const isNumeric = (cell: string): boolean =>
  typeof parseNumber(cell) === "number" ||
  [WITH_COMMA, GROUPED.point, GROUPED.comma].some((form) => form.test(cell));

type Mark = "point" | "comma";

/** Reads a file's numbers, and then checks that they leave no doubt about its decimal mark. */
export class Decimals {
  /** The first number with each mark, and the first in which that mark could also separate thousands. */
  private readonly sure: Partial<Record<Mark, string>> = {};
  private readonly doubtful: Partial<Record<Mark, string>> = {};

  constructor(
    private readonly given: Interpretation["decimal"],
    private readonly delimiter: string,
  ) {}

  /** The cell with a decimal point and nothing between its thousands. */
  plain(cell: string, line: number): string {
    const { given } = this;
    const hasPoint = cell.includes(".");
    const hasComma = cell.includes(",");
    // Semicolons between cells go with decimal commas.
    const continental = this.delimiter === ";";
    if (hasComma && (hasPoint || given === "point") && GROUPED.point.test(cell))
      return this.note("point", cell.replaceAll(",", ""), line, false);
    if ((given === "comma" || hasComma || /\s/.test(cell)) && GROUPED.comma.test(cell))
      return this.note("comma", cell.replaceAll(/[.\s]/g, ""), line, false);
    if (hasComma && WITH_COMMA.test(cell))
      return this.note("comma", cell, line, !continental && GROUPED.point.test(cell));
    return hasPoint ? this.note("point", cell, line, continental && GROUPED.comma.test(cell)) : cell;
  }

  check(): void {
    const { given, sure, doubtful } = this;
    const [point, comma] = [sure.point ?? doubtful.point, sure.comma ?? doubtful.comma];
    const stray = given && (given === "point" ? comma : point);
    if (stray) throw new InputError(`${stray} does not go with --decimal ${given}`);
    if (point && sure.comma)
      throw new InputError(
        `${point} has a decimal point, but ${sure.comma} has a decimal comma: use one of them throughout`,
      );
    for (const mark of ["point", "comma"] as const) {
      if (doubtful[mark] && !sure[mark] && !given)
        throw new InputError(
          `${doubtful[mark]} has a ${mark} that could mark decimals or thousands: give --decimal comma or --decimal point`,
        );
    }
  }

  private note(mark: Mark, cell: string, line: number, doubtful: boolean): string {
    (doubtful ? this.doubtful : this.sure)[mark] ??= `line ${line}: ${cell}`;
    return mark === "comma" ? cell.replace(",", ".") : cell;
  }
}
