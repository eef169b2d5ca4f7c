// Reads the text of a JSON, JSON Lines or YAML file.

import { InputError, at } from "../errors.ts";

export interface Document {
  value: unknown;
  /** Where it is in a file that holds several. */
  place?: string;
}

/** The documents in a file: its one value, or each line, YAML document or item of a top-level list. */
export async function parseDocuments(text: string): Promise<Document[]> {
  // Trimming also drops a byte-order mark.
  const found = parseJson(text.trim()) ?? parseJsonLines(text) ?? (await parseYaml(text));
  const [only] = found;
  const documents =
    found.length === 1 && Array.isArray(only.value)
      ? only.value.map((value: unknown, k) => ({ value, place: `item ${k + 1}` }))
      : found;
  if (documents.length === 0) throw new InputError("the file is empty");
  return documents;
}

function parseJson(text: string): Document[] | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  refuseRepeatedKeys(text);
  return [{ value }];
}

/** JSON.parse would keep the last of two equal keys in silence. */
function refuseRepeatedKeys(json: string): void {
  const objects: Set<string>[] = [];
  for (const [token, key] of json.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")\s*:|"[^"\\]*(?:\\.[^"\\]*)*"|[{}]/g)) {
    if (token === "{") objects.push(new Set());
    else if (token === "}") objects.pop();
    else if (key && objects.at(-1)!.has(key)) throw new InputError(`the key ${key} appears twice: keep one`);
    else if (key) objects.at(-1)!.add(key);
  }
}

/** A file is JSON Lines if it has several lines, apart from blanks and comments, and each opens an object. */
function parseJsonLines(text: string): Document[] | undefined {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, k) => ({ line: line.trim(), place: `line ${k + 1}` }))
    .filter(({ line }) => line !== "" && !line.startsWith("#"));
  if (lines.length < 2 || !lines.slice(0, 2).every(({ line }) => line.startsWith("{"))) return undefined;
  return lines.map(({ line, place }) =>
    at(place, () => {
      try {
        const value: unknown = JSON.parse(line);
        refuseRepeatedKeys(line);
        return { value, place };
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        throw new InputError(`not valid JSON (${error.message}); a batch has one whole model on each line`);
      }
    }),
  );
}

/** YAML also covers JSON with comments or trailing commas, and its errors give the line and column. */
async function parseYaml(text: string): Promise<Document[]> {
  const { parseAllDocuments } = await import("yaml");
  const values = parseAllDocuments(text.replaceAll(/\r\n?/g, "\n"), { logLevel: "silent" }).map(
    (document): unknown => {
      try {
        const [problem] = [...document.errors, ...document.warnings];
        if (problem) throw problem;
        return document.toJS();
      } catch (error) {
        throw new InputError(`not valid JSON or YAML: ${(error as Error).message.split(/:?\n/)[0]}`);
      }
    },
  );
  const present = values.filter((value) => value !== null);
  return present.map((value, k) => (present.length > 1 ? { value, place: `document ${k + 1}` } : { value }));
}
