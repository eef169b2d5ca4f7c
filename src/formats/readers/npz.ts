// A batch of spin models in NumPy's .npz, or their couplings alone in .npy.

import { ZipPassThrough, strFromU8, unzipSync, type UnzipFileInfo } from "fflate";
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

const arrayIn = (file: string) => file.replace(/\.npy$/, "");

/** fflate checks no checksum, and in an array that is not compressed a damaged byte would only change a number. */
function isIntact(archive: Uint8Array, file: string, content: Uint8Array): boolean {
  const entry = new ZipPassThrough(file);
  entry.ondata = () => {};
  entry.push(content, true);
  // The directory is at the end. Each of its records has a signature, the checksum at 16 and the name at 46.
  const view = new DataView(archive.buffer, archive.byteOffset, archive.byteLength);
  for (let start = archive.length - 46; start >= 0; start--)
    if (
      view.getUint32(start) === 0x504b0102 &&
      strFromU8(archive.subarray(start + 46, start + 46 + view.getUint16(start + 28, true))) === file
    )
      return view.getInt32(start + 16, true) === entry.crc;
  return false;
}

/** The arrays that are wanted, and the names of all. */
function unpack(bytes: Uint8Array): { arrays: Record<string, Uint8Array>; names: string[] } {
  if (bytes[0] === 0x93) return { arrays: { couplings: bytes }, names: ["couplings"] };
  const names: string[] = [];
  function filter({ name, originalSize }: UnzipFileInfo): boolean {
    const wanted = Object.values(NAMES).flat().includes(arrayIn(name));
    if (wanted && originalSize > MAX_UNPACKED_MEGABYTES * 2 ** 20)
      throw new InputError(`${name} unpacks to over ${MAX_UNPACKED_MEGABYTES} MB; split it`);
    names.push(arrayIn(name));
    return wanted;
  }
  try {
    const files = Object.entries(unzipSync(bytes, { filter }));
    const damaged = files.find(([file, content]) => !isIntact(bytes, file, content));
    if (damaged) throw new Error(`${arrayIn(damaged[0])} fails its checksum`);
    return { arrays: Object.fromEntries(files.map(([file, content]) => [arrayIn(file), content])), names };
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
  const { arrays, names } = unpack(bytes);
  const [couplings, fields] = Object.values(NAMES).map((aliases) => {
    const [name, rival] = aliases.filter((each) => arrays[each]);
    if (rival) throw new InputError(`it has both ${name} and ${rival}: keep one`);
    return name ? { name, ...at(name, () => readArray(arrays[name])) } : undefined;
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
    let [hasUpper, hasLower, mismatch] = [false, false, ""];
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
        if (!mismatch && !agree(upper, lower))
          mismatch = `[${j}, ${i}] is ${upper} but [${i}, ${j}] is ${lower}`;
        addCoupling(model, i, j, upper || lower);
      }
    }
    if (hasUpper && hasLower && mismatch)
      throw new InputError(
        `the couplings of model ${index} are neither symmetric nor triangular, since ${mismatch}: make them one or the other`,
      );
    return model;
  }
  const remarks = [
    `the arrays are read as ${count} models of ${n} spins, with each pair counted once; higher sums are likelier`,
    ...(others.length > 0 ? [`the arrays ${others.join(", ")} are not used`] : []),
  ];
  return { n, count, modelAt, remarks };
}
