import { parquetReadObjects } from "hyparquet";
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

export const piecesIn = (out) =>
  existsSync(join(out, "pieces"))
    ? readdirSync(join(out, "pieces"))
        .filter((name) => /\d\.json$/.test(name))
        .toSorted()
    : [];

/** Each file's text, by its path. With `identity`, rewriting a file changes it too. */
export function snapshot(folder, identity = false) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  const stamp = (path) => (identity ? statSync(path).ino : "");
  return Object.fromEntries(
    paths.map((path) => [path, readFileSync(join(folder, path), "utf8") + stamp(join(folder, path))]),
  );
}

/** As a reader of a Parquet folder takes them: every file whose name does not begin with a point. */
export async function rowsIn(out) {
  const names = readdirSync(join(out, "rows"))
    .filter((name) => !name.startsWith("."))
    .toSorted();
  const read = (name) =>
    parquetReadObjects({ file: new Uint8Array(readFileSync(join(out, "rows", name))).buffer });
  return (await Promise.all(names.map(read))).flat();
}
