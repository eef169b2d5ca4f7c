import { createReadStream } from "node:fs";
import { access, constants, readFile, stat } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { InputError } from "../errors.ts";

/** Half of the longest string that Node can hold. */
const MAX_MEGABYTES = 256;

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

const reasonFor = ({ code = "", message }: NodeJS.ErrnoException): string => REASONS[code] ?? message;

export const nameOf = (path: string): string => (path === "-" ? "standard input" : path);

async function readBytes(path: string): Promise<Uint8Array> {
  const found = path === "-" ? undefined : await stat(path);
  // In one piece, a large file takes half the memory.
  if (found?.isFile() && found.size <= MAX_MEGABYTES * 2 ** 20) return readFile(path);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of path === "-"
    ? process.stdin
    : createReadStream(path, { highWaterMark: 2 ** 20 })) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > MAX_MEGABYTES * 2 ** 20)
      throw new InputError(`it is over ${MAX_MEGABYTES} MB; split it`);
  }
  return Buffer.concat(chunks);
}

/** Reads a file, or standard input for "-". Any complaint names it. */
export function readWith<Result>(
  path: string,
  parse: (bytes: Uint8Array) => Promise<Result>,
): Promise<Result> {
  return readBytes(path)
    .then(parse)
    .catch((error: Error) => {
      throw new InputError(`${nameOf(path)}: ${reasonFor(error)}`);
    });
}

/** Finds out before the work whether its result can be written, and that it will not replace one of the `others`. */
export async function checkWritable(path: string, others: (string | undefined)[] = []): Promise<void> {
  const find = (each: string | undefined) => stat(each ?? "").catch(() => undefined);
  const found = await find(path);
  const refuse = (reason: string) => new InputError(`cannot write ${path}: ${reason}`);
  if (found?.isDirectory()) throw refuse(REASONS.EISDIR);
  for (const other of others) {
    const rival = await find(other);
    if (other === path || (found && rival?.dev === found.dev && rival.ino === found.ino))
      throw refuse("the command also uses that file for something else");
  }
  await access(found ? path : dirname(path), constants.W_OK).catch((error: Error) => {
    throw refuse(reasonFor(error));
  });
}

export function checkFigurePath(path: string): Promise<void> {
  if (extname(path).toLowerCase() !== ".svg")
    throw new InputError(`the figure is SVG, so ${path} must end in .svg`);
  return checkWritable(path);
}
