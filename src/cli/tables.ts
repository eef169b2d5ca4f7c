import type { Provenance } from "../jobs/job.ts";

export function align(rows: string[][]): string[] {
  const widths = rows[0].map((_, k) => rows.reduce((most, row) => Math.max(most, row[k].length), 0));
  return rows.map((row) =>
    row
      .map((text, k) => text.padStart(widths[k]))
      .join("  ")
      .trimEnd(),
  );
}

export const digits = (value: number, count: number): string => String(Number(value.toPrecision(count)));

export const timing = ({ seconds, backend, device }: Provenance): string =>
  `${digits(seconds, 2)} s on the ${backend.toUpperCase()} (${device})`;
