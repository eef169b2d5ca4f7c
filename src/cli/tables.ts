export function align(rows: string[][]): string[] {
  const widths = rows[0].map((_, k) => rows.reduce((most, row) => Math.max(most, row[k].length), 0));
  return rows.map((row) => row.map((text, k) => text.padStart(widths[k])).join("  "));
}

export const digits = (value: number, count: number): string => String(Number(value.toPrecision(count)));
