// Numbers, lists and ranges as people type them.

import { InputError } from "../errors.ts";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The number, or else the text itself, for a schema to complain about by name. */
export function parseNumber(text: string): number | string {
  if (NUMBER.test(text)) return Number(text);
  // A minus sign pasted from a paper is U+2212.
  const plain = text.trim().replaceAll("−", "-");
  return NUMBER.test(plain) ? Number(plain) : text;
}

/** "a,b,c", where each item may be "from:to:step" or "from:to". A range includes both its ends. */
export function parseAxis(text: string, limit: number): (number | string)[] {
  return text
    .split(",")
    .flatMap((item) => (item.includes(":") ? parseRange(item, limit) : [parseNumber(item)]));
}

function parseRange(text: string, limit: number): number[] {
  const [from, to, step = 1, ...extra] = text.split(":").map(parseNumber);
  if (typeof from !== "number" || typeof to !== "number" || typeof step !== "number" || extra.length > 0) {
    throw new InputError(`the range "${text}" must be numbers in the form from:to:step`);
  }
  const steps = Math.floor((to - from) / step + 1e-9);
  if (!(steps >= 0) || step === 0)
    throw new InputError(`the range "${text}" never reaches ${to}: change its step`);
  if (steps >= limit)
    throw new InputError(`the range "${text}" has more than ${limit} values: lengthen its step`);
  // Rounding to the digits of the larger end makes -1:1:0.1 pass through exactly 0, 0.3 and 1.
  const decimals = Math.min(
    Math.max(14 - Math.ceil(Math.log10(Math.max(Math.abs(from), Math.abs(to)))), 0),
    100,
  );
  return Array.from({ length: steps + 1 }, (_, k) => Number((from + k * step).toFixed(decimals)) + 0);
}
