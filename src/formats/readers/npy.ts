// A square matrix in NumPy's .npy.

import { parse } from "npyjs";
import { InputError } from "../../errors.ts";
import { checkCount } from "../limits.ts";
import { REAL, isReal } from "../validate.ts";
import type { Matrix } from "./matrix.ts";

function parseArray(bytes: Uint8Array) {
  try {
    return parse(new Uint8Array(bytes).buffer);
  } catch (error) {
    const { message } = error as Error;
    throw new InputError(
      message.includes("dtype")
        ? `${message.replace("Unsupported dtype:", "the array's dtype is")}: save it after .astype("<f8")`
        : `not a whole .npy file (${message})`,
    );
  }
}

export function readNpy(bytes: Uint8Array): Matrix {
  const { data, shape, dtype, fortranOrder } = parseArray(bytes);
  const [n] = shape;
  if (!/^[fiub]\d$/.test(dtype))
    throw new InputError(`the array's dtype is ${dtype}, but it must hold real numbers`);
  if (shape.length !== 2 || shape[1] !== n || !Number.isInteger(n) || n < 0)
    throw new InputError(`the array has the shape (${shape.join(", ")}), but must be a square matrix`);
  checkCount("rows in its matrix", n);
  const values = data as unknown as ArrayLike<number | bigint | boolean>;
  if (values.length !== n * n)
    throw new InputError(`not a whole .npy file (${values.length} values for the shape (${n}, ${n}))`);
  return {
    n,
    at(row, column) {
      const value = Number(values[fortranOrder ? column * n + row : row * n + column]);
      if (!isReal(value))
        throw new InputError(`row ${row + 1}, column ${column + 1} holds ${value}, but must be ${REAL}`);
      return value;
    },
    remarks: [],
  };
}
