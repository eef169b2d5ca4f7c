import { access, constants, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { reasonFor } from "../store/read.ts";

/** Finds out before the work whether its result can be written, and that it will not replace one of the `others`. */
export async function checkWritable(path: string, others: (string | undefined)[] = []): Promise<void> {
  const find = (each: string | undefined) => stat(each ?? "").catch(() => undefined);
  const found = await find(path);
  const refuse = (reason: string) => new InputError(`cannot write ${path}: ${reason}`);
  if (found?.isDirectory()) throw refuse("it is a folder");
  for (const other of others) {
    const rival = await find(other);
    if (other === path || (found && rival?.dev === found.dev && rival.ino === found.ino))
      throw refuse("the command also uses that file for something else");
  }
  await access(found ? path : dirname(path), constants.W_OK).catch((error: Error) => {
    throw refuse(reasonFor(error));
  });
}

/** `out` is a folder that is yet to be made. */
export async function checkFigurePath(path: string, out?: string): Promise<void> {
  if (!/\.(svg|png)$/i.test(path)) throw new InputError(`the figure's name ${path} must end in .svg or .png`);
  if (out === undefined || resolve(out) !== resolve(dirname(path))) await checkWritable(path);
}
