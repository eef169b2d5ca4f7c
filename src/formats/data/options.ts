import * as z from "zod/mini";
import { flag, must, oneOf } from "../validate.ts";

type Cell = number | string | boolean | null | undefined;

/** A file's text or bytes, a list of rows that may begin with a header, or one column. */
export type Data =
  | string
  | Uint8Array
  | readonly ArrayLike<Cell>[]
  | readonly Cell[]
  | Float64Array
  | Float32Array;

export interface DataOptions {
  /** Names, positions from 0, or ranges `first:last` of either. As text, with commas between them. By default all. */
  columns?: string | readonly (string | number)[];
  /** The variables are in rows, and the observations in columns. */
  transpose?: boolean;
  /** Whether the first row names the columns. By default, as its content shows. */
  header?: boolean;
  /** The decimal mark, where a file leaves it open. */
  decimal?: "point" | "comma";
}

const isName = (name: unknown) => typeof name === "string" || Number.isFinite(name);

export const dataKeys = {
  columns: z.custom<DataOptions["columns"]>(
    (value) =>
      typeof value === "string"
        ? value.trim() !== ""
        : Array.isArray(value) && value.length > 0 && value.every(isName),
    must("a list of names or positions"),
  ),
  transpose: flag,
  header: flag,
  decimal: oneOf(["point", "comma"]),
};
