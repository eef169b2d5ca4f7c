import { createReadStream } from "node:fs";
import { InputError } from "../errors.ts";
import { parseDocuments } from "../formats/documents.ts";

/** Half of the longest string that Node can hold. */
const MAX_MEGABYTES = 256;

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text; save it as UTF-8",
};

export const reasonFor = ({ code = "", message }: NodeJS.ErrnoException): string => REASONS[code] ?? message;

async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of path === "-"
    ? process.stdin
    : createReadStream(path, { highWaterMark: 2 ** 20 })) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > MAX_MEGABYTES * 2 ** 20)
      throw new InputError(`it is over ${MAX_MEGABYTES} MB; split it`);
  }
  return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
}

/** The documents in a file, or on standard input for "-". Each one's place includes the file's name. */
export async function readDocuments(path: string): Promise<{ value: unknown; place: string }[]> {
  const name = path === "-" ? "standard input" : path;
  const documents = await readText(path)
    .then(parseDocuments)
    .catch((error: Error) => {
      throw new InputError(`${name}: ${reasonFor(error)}`);
    });
  return documents.map(({ value, place }) => ({ value, place: place ? `${name}, ${place}` : name }));
}
