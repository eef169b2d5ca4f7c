// Lines of cells, as people save them: with any line ends, delimiter and decimal mark, and with titles and comments.

import Papa from "papaparse";
import { InputError } from "../../errors.ts";
import { parseNumber } from "../numbers.ts";
import { REAL, isReal, show } from "../validate.ts";
import { Decimals, isNumeric } from "./decimals.ts";
import type { Interpretation } from "./reader.ts";

export interface Row {
  line: number;
  /** Trimmed, and with no empty ones at the end. */
  cells: string[];
}

/** A spreadsheet's error values begin with # too. */
const HASH = "#(?!DIV/0!|N/A|NAME\\?|NUM!|REF!|VALUE!)";
const COMMENT = new RegExp(`^\\s*"?(${HASH}|//|%)`);
const TRAILING_COMMENT = new RegExp(`\\s${HASH}.*`);

const VALUE_NAMES = /^(bias|weight|value|coupling|strength)$/i;

export const errorAt = ({ line }: Pick<Row, "line">, message: string): InputError =>
  new InputError(`line ${line}: ${message}`);

/** Whether cells run 0, 1, 2, … or 1, 2, 3, …, as pandas and R number them. */
export const counts = (cells: string[]): boolean =>
  [0, 1].some((first) => cells.every((cell, k) => cell === String(first + k)));

/** A space stands for any run of white space. */
function delimiterOf(line: string): string {
  const bare = line.replace(TRAILING_COMMENT, "").replaceAll(/"[^"]*"/g, "0");
  const words = bare.trim().split(/\s+/);
  if (bare.includes(";")) return ";";
  if (
    bare.includes(",") &&
    (words.length === 1 || !words.slice(1).every(isNumeric) || words[0].endsWith(","))
  )
    return ",";
  return bare.includes("\t") ? "\t" : " ";
}

function lastLine(text: string, test: (line: string) => boolean): string {
  for (let end = text.length, start = end; end > 0; end = --start) {
    while (start > 0 && !"\r\n".includes(text[start - 1])) start--;
    if (test(text.slice(start, end))) return text.slice(start, end);
  }
  return "";
}

export class Table {
  readonly remarks: string[] = [];
  private readonly isComment: (line: string) => boolean;
  private readonly delimiter: string;
  private readonly decimals: Decimals;

  /** A format's own `comment` lines are passed over like the usual ones. */
  constructor(
    private readonly text: string,
    decimal: Interpretation["decimal"],
    { comment, delimiter }: { comment?: RegExp; delimiter?: string } = {},
    /** Whether its cells may be any text, in which case a # within a line begins no comment. */
    private readonly hasLabels = false,
  ) {
    this.isComment = (line) => COMMENT.test(line) || comment?.test(line) === true;
    // Titles and headers come first, so the last line is the surest to be data.
    this.delimiter =
      delimiter ?? delimiterOf(lastLine(text, (line) => /\d/.test(line) && !this.isComment(line)));
    this.decimals = new Decimals(decimal, this.delimiter);
  }

  /** A table of observations, which need hold no number and may have one column. */
  static ofData(text: string, decimal: Interpretation["decimal"]): Table {
    const lines: string[] = [];
    lastLine(
      text,
      (line) => /\S/.test(line) && !COMMENT.test(line) && lines.push(line.replaceAll(/"[^"]*"/g, "0")) === 5,
    );
    const isCommon = (mark: string | RegExp) =>
      2 * lines.filter((line) => line.trim().split(mark).length > 1).length >= lines.length;
    const marks = ["\t", ";", ...(decimal === "comma" ? [] : [","]), "|"];
    // Blanks separate cells only if they do so on every line, since a label may hold one.
    const spaced = lines.slice(0, 2).every((line) => /\S\s+\S/.test(line)) && isCommon(/\s+/);
    return new Table(text, decimal, { delimiter: marks.find(isCommon) ?? (spaced ? " " : "\t") }, true);
  }

  /** Every row that is not empty. */
  *rows(): Generator<Row, undefined> {
    const { delimiter } = this;
    let number = 0;
    // A list of all the lines would take more memory than the model.
    for (const [, whole] of this.text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
      number++;
      if (this.isComment(whole)) continue;
      const line =
        delimiter === " "
          ? whole
              .replace(TRAILING_COMMENT, "")
              .trim()
              .replaceAll(/\s{2,}|[^\S ]/g, " ")
          : whole;
      const [split] = line.includes('"')
        ? Papa.parse<string[]>(line, { delimiter }).data
        : [(this.hasLabels ? line : line.replace(TRAILING_COMMENT, "")).split(delimiter)];
      const cells = /\s/.test(line) ? split.map((cell) => cell.trim()) : split;
      while (cells.at(-1) === "") cells.pop();
      if (cells.length > 0) yield { line: number, cells };
    }
  }

  /** For formats in which no cell holds a space: the rows from the first that `begins` the data, split at blanks too. */
  *records(begins: (first: string) => boolean = isNumeric): Generator<Row, undefined> {
    let begun = false;
    for (const { line, cells } of this.rows()) {
      const filled = /\s/.test(this.delimiter) ? cells.filter(Boolean) : cells;
      const row = {
        line,
        cells: this.delimiter === " " ? filled : filled.flatMap((cell) => cell.split(/\s+/)),
      };
      if ((begun ||= begins(row.cells[0]))) yield row;
      else this.passOver(row);
    }
  }

  /** Takes a row for a title, unless it looks like damaged data. */
  passOver(row: Row): void {
    const words = row.cells.flatMap((cell) => cell.split(/\s+/)).filter(Boolean);
    if (2 * words.filter(isNumeric).length > words.length)
      throw errorAt(row, `${show(words.join(" "))} is not understood`);
    if (
      words.length === 3 &&
      words.slice(0, 2).some((word) => VALUE_NAMES.test(word)) &&
      !VALUE_NAMES.test(words[2]) &&
      row.cells.length === 3 &&
      this.delimiter !== " "
    )
      throw errorAt(
        row,
        `the header ${show(words.join(" "))} does not have the value last: reorder the columns`,
      );
    if (this.remarks.length === 20) throw new InputError("the file does not begin with data in this format");
    this.remarks.push(`line ${row.line} is taken for a title or header: ${show(words.join(" "))}`);
  }

  /** A cell with a decimal point, whatever the file used. */
  plain(row: Row, k: number): string {
    return this.decimals.plain(row.cells[k] ?? "", row.line);
  }

  number(row: Row, k: number, what: string): number {
    const value = parseNumber(this.plain(row, k));
    if (!isReal(value))
      throw errorAt(row, `${what} is ${row.cells[k] ? show(row.cells[k]) : "empty"}, but must be ${REAL}`);
    return value as number;
  }

  whole(row: Row, k: number, what: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
    // NumPy writes an index as 1.000000000000000000e+00.
    const value = parseNumber(this.plain(row, k));
    if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} up` : `${least} to ${most}`;
    const found = row.cells[k] ? show(typeof value === "number" ? value : row.cells[k]) : "missing";
    throw errorAt(row, `${what} is ${found}, but must be a whole number from ${range}`);
  }

  /** `[i, j, value]`, with i and j from `least` to `most`. */
  triple(row: Row, least?: number, most?: number): number[] {
    if (row.cells.length !== 3) {
      const hint =
        this.delimiter === "," && row.cells.length === 4
          ? "; a decimal comma needs semicolons or tabs between cells"
          : "";
      throw errorAt(row, `${show(row.cells.join(" "))} must be two variables and a value${hint}`);
    }
    return [
      this.whole(row, 0, "a variable", least, most),
      this.whole(row, 1, "a variable", least, most),
      this.number(row, 2, "the value"),
    ];
  }

  /** Call once every number is read. */
  checkDecimals(): void {
    this.decimals.check();
  }
}
