// NumPy's .npy: any array of real numbers, and a square matrix.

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

export interface NumberArray {
  shape: number[];
  /** The distance between neighbours along each axis. */
  strides: number[];
  values: ArrayLike<number | bigint | boolean>;
}

export function readArray(bytes: Uint8Array, checkShape?: (shape: number[]) => void): NumberArray {
  const { data, shape, dtype, fortranOrder } = parseArray(bytes);
  if (!/^[fiub]\d$/.test(dtype))
    throw new InputError(`the array's dtype is ${dtype}, but it must hold real numbers`);
  checkShape?.(shape);
  const values = data as unknown as NumberArray["values"];
  const sizeOf = (axes: number[]) => axes.reduce((size, length) => size * length, 1);
  if (values.length !== sizeOf(shape) || !shape.every((length) => Number.isInteger(length) && length >= 0))
    throw new InputError(
      `not a whole .npy file (${values.length} values for the shape (${shape.join(", ")}))`,
    );
  const strides = shape.map((_, axis) => sizeOf(fortranOrder ? shape.slice(0, axis) : shape.slice(axis + 1)));
  return { shape, strides, values };
}

function checkSquare(shape: number[]): void {
  if (shape.length !== 2 || shape[0] !== shape[1])
    throw new InputError(`the array has the shape (${shape.join(", ")}), but must be a square matrix`);
  checkCount("rows in its matrix", shape[0]);
}

export function readNpy(bytes: Uint8Array): Matrix {
  const { shape, strides, values } = readArray(bytes, checkSquare);
  const [n] = shape;
  return {
    n,
    at(row, column) {
      const value = Number(values[row * strides[0] + column * strides[1]]);
      if (!isReal(value))
        throw new InputError(`row ${row + 1}, column ${column + 1} holds ${value}, but must be ${REAL}`);
      return value;
    },
    remarks: [],
  };
}
