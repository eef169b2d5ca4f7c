// A batch of spin models in NumPy's .npz, or their couplings alone in .npy.

import { unzipSync } from "fflate";
import { InputError, at } from "../../errors.ts";
import { addCoupling, emptyModel, type SpinModel } from "../../models/spin-model.ts";
import { checkCount } from "../limits.ts";
import { REAL, isReal } from "../validate.ts";
import { agree } from "./matrix.ts";
import { readArray, type NumberArray } from "./npy.ts";

/** The names that each array may have. */
const NAMES = { couplings: ["couplings", "J"], fields: ["fields", "h"] };

const MAX_UNPACKED_MEGABYTES = 2048;

export interface Stack {
  n: number;
  count: number;
  modelAt: (index: number) => SpinModel;
  remarks: string[];
}

/** The arrays that are wanted, and the names of all. */
function unpack(bytes: Uint8Array): { files: Record<string, Uint8Array>; names: string[] } {
  if (bytes[0] === 0x93) return { files: { "couplings.npy": bytes }, names: ["couplings"] };
  const names: string[] = [];
  try {
    const files = unzipSync(bytes, {
      filter({ name, originalSize }) {
        const wanted = Object.values(NAMES)
          .flat()
          .includes(name.replace(/\.npy$/, ""));
        if (wanted && originalSize > MAX_UNPACKED_MEGABYTES * 2 ** 20)
          throw new InputError(`${name} unpacks to over ${MAX_UNPACKED_MEGABYTES} MB; split it`);
        names.push(name.replace(/\.npy$/, ""));
        return wanted;
      },
    });
    return { files, names };
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`not a whole .npz file (${(error as Error).message})`);
  }
}

/** An array with no axis for the models is the same for all of them. */
function stacked({ shape, strides, values }: NumberArray, name: string, axes: number) {
  const [ofModel, ofRow, ofColumn = 0] = shape.length > axes ? strides : [0, ...strides];
  return (model: number, row: number, column = 0): number => {
    const value = Number(values[model * ofModel + row * ofRow + column * ofColumn]);
    if (isReal(value)) return value;
    const place = [model, row, column].slice(shape.length > axes ? 0 : 1, axes + 1);
    throw new InputError(`${name}[${place.join(", ")}] is ${value}, but must be ${REAL}`);
  };
}

export function readStack(bytes: Uint8Array): Stack {
  const { files, names } = unpack(bytes);
  const [couplings, fields] = Object.values(NAMES).map((aliases) => {
    const [name, rival] = aliases.filter((each) => files[`${each}.npy`]);
    if (rival) throw new InputError(`it has both ${name} and ${rival}: keep one`);
    return name ? { name, ...at(name, () => readArray(files[`${name}.npy`])) } : undefined;
  });
  const others = names.filter((name) => name !== couplings?.name && name !== fields?.name);
  const advice = "save it as numpy.savez(file, couplings=J, fields=h)";
  if (!couplings)
    throw new InputError(`it has no couplings, only ${names.join(", ") || "no array"}: ${advice}`);
  // They could be the fields, under another name.
  if (!fields && others.length > 0)
    throw new InputError(`it has ${others.join(", ")} but no fields: ${advice}, or with couplings alone`);

  const spell = ({ name, shape }: typeof couplings) => `${name} has the shape (${shape.join(", ")})`;
  const n = couplings.shape.at(-1)!;
  if (![2, 3].includes(couplings.shape.length) || couplings.shape.at(-2) !== n || n === 0)
    throw new InputError(`${spell(couplings)}, but must be (models, N, N)`);
  checkCount("rows in its matrix", n);
  const count = couplings.shape.at(-3) ?? fields?.shape.at(-2) ?? 1;
  if (fields && ![`${count},${n}`, `${n}`].includes(fields.shape.join()))
    throw new InputError(`${spell(fields)}, but must be (${count}, ${n}) to match the couplings`);

  const [J, h] = [stacked(couplings, couplings.name, 2), fields && stacked(fields, fields.name, 1)];
  function modelAt(index: number): SpinModel {
    const model = emptyModel(n);
    let [hasUpper, hasLower, symmetric] = [false, false, true];
    for (let i = 0; i < n; i++) {
      if (J(index, i, i) !== 0)
        throw new InputError(
          `the couplings of model ${index} have ${J(index, i, i)} on the diagonal, where spins have none: set it to zero, and give any fields as fields`,
        );
      model.fields[i] = h?.(index, i) ?? 0;
      for (let j = 0; j < i; j++) {
        const upper = J(index, j, i);
        const lower = J(index, i, j);
        hasUpper ||= upper !== 0;
        hasLower ||= lower !== 0;
        symmetric &&= agree(upper, lower);
        addCoupling(model, i, j, upper || lower);
      }
    }
    if (hasUpper && hasLower && !symmetric)
      throw new InputError(
        `the couplings of model ${index} are neither symmetric nor triangular: make them one or the other`,
      );
    return model;
  }
  const remarks = [
    `the arrays are read as ${count} models of ${n} spins, with each pair counted once; higher sums are likelier`,
    ...(others.length > 0 ? [`the arrays ${others.join(", ")} are not used`] : []),
  ];
  return { n, count, modelAt, remarks };
}
