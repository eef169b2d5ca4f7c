// Numbers as text that gives back the same bits, under a checksum.

import { createHash } from "node:crypto";

const base64 = ({ buffer, byteOffset, byteLength }: Float64Array) =>
  Buffer.from(buffer, byteOffset, byteLength).toString("base64");

/** JSON has no infinities and no −0, and is slow over many fractions. Lists of numbers hold only counts. */
function plain(value: unknown): unknown {
  if (value instanceof Float64Array) return { float64: base64(value) };
  if (typeof value === "number")
    return Number.isFinite(value) && !Object.is(value, -0)
      ? value
      : { number: value === 0 ? "-0" : String(value) };
  if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map(plain);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]));
}

function restore(value: unknown): unknown {
  if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map(restore);
  if (typeof value !== "object" || value === null) return value;
  if ("float64" in value)
    return new Float64Array(new Uint8Array(Buffer.from(String(value.float64), "base64")).buffer);
  if ("number" in value) return Number(value.number);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, restore(each)]));
}

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** A fingerprint of some values, which may be larger than any string. */
export function digest(values: Iterable<unknown>): string {
  const hash = createHash("sha256");
  for (const value of values)
    hash.update(
      value instanceof Float64Array
        ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
        : JSON.stringify(plain(value)),
    );
  return hash.digest("hex").slice(0, 32);
}

export function seal(value: unknown): string {
  const body = JSON.stringify(plain(value));
  return `{"sha256":"${sha256(body)}","body":${body}}\n`;
}

/** Nothing, if the text is damaged. A formatter's spaces and line ends are no damage. */
export function unseal(text: string): unknown {
  try {
    const { sha256: sum, body } = JSON.parse(text.trim()) as Record<string, unknown>;
    return sha256(JSON.stringify(body)) === sum ? restore(body) : undefined;
  } catch {
    return undefined;
  }
}
