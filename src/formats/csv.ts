import Papa from "papaparse";

/** A spreadsheet must not take a label for a formula. */
export const csvOf = (rows: unknown[][]): string =>
  `${Papa.unparse(rows, { escapeFormulae: true, newline: "\n" })}\n`;
