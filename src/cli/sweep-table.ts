// A sweep's result as a table for people.

import { SYMBOLS, varyingAxes, type AxisName } from "../sweeps/axes.ts";
import type { Statistics } from "../math/summary.ts";
import type { CellResult, SweepResult } from "../sweeps/sweep.ts";
import { align, digits } from "./tables.ts";

interface Column {
  group: string;
  name: string;
  of(cell: CellResult): string;
}

function statisticColumns(
  group: string,
  pick: (cell: CellResult) => Statistics | undefined,
  precision: number,
): Column[] {
  const column = (name: "mean" | "se" | "sd" | "median", count: number): Column => ({
    group: name === "mean" ? group : "",
    name,
    of(cell) {
      const value = pick(cell)?.[name] ?? null;
      if (value === null) return "-";
      return value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential(1) : digits(value, count);
    },
  });
  return [column("mean", precision), column("se", 2), column("sd", 3), column("median", precision)];
}

export function sweepTable({ spec, cells, backend, device, seconds }: SweepResult): string[] {
  const varying = varyingAxes(spec);
  const fixed = (Object.keys(SYMBOLS) as AxisName[]).filter((axis) => spec[axis]?.length === 1);
  const losses = (group: string, name: string, count: (cell: CellResult) => number | undefined): Column[] =>
    cells.some(count) ? [{ group, name, of: (cell) => String(count(cell)) }] : [];
  const columns: Column[] = [
    ...varying.map((axis) => ({
      group: "",
      name: SYMBOLS[axis],
      of: (cell: CellResult) => String(cell[axis]),
    })),
    ...losses("", "invalid", (cell) => cell.invalid),
    ...(cells.some(({ reference }) => reference !== "enumerate")
      ? [{ group: "", name: "reference", of: (cell: CellResult) => cell.reference }]
      : []),
    ...(cells.some(({ noise }) => noise)
      ? statisticColumns("its noise", (cell) => cell.noise, 2).slice(0, 1)
      : []),
    ...spec.methods.flatMap((method) => [
      ...statisticColumns(`Err ${method}`, (cell) => cell.errors[method], 4),
      ...losses("", "diverged", (cell) => cell.diverged[method]),
    ]),
    ...spec.observables.flatMap((name) => statisticColumns(name, (cell) => cell.observables[name], 6)),
  ];
  const settings = [
    ...fixed.map((axis) => `${SYMBOLS[axis]} = ${spec[axis]![0]}`),
    ...(spec.scaled ? ["couplings scaled by 1/N"] : []),
    `field sd ${spec.fieldSd}`,
    spec.floor === undefined ? `offset ${spec.offset}` : `floor ${spec.floor}`,
    `seed ${spec.seed}`,
  ];
  return [
    settings.join(", "),
    `${spec.samples.toLocaleString("en")} samples a cell, ${digits(seconds, 3)} s on the ${backend.toUpperCase()} (${device})`,
    "",
    ...align([
      columns.map(({ group }) => group),
      columns.map(({ name }) => name),
      ...cells.map((cell) => columns.map((column) => column.of(cell))),
    ]).map((line) => line.trimEnd()),
  ];
}
