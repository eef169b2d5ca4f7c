// Results as the UAI competitions take them, with one line for each solution.

import { InputError } from "../errors.ts";

/** The text of a .MAR file: the number of variables, then each one's number of states and their probabilities. */
export function toMar(solutions: readonly { marginals: number[][] }[]): string {
  const lines = solutions.map(({ marginals }) =>
    [marginals.length, ...marginals.map((each) => `${each.length} ${each.join(" ")}`)].join(" "),
  );
  return `MAR\n${lines.join("\n")}\n`;
}

/** The text of a .PR file, which holds log₁₀ Z. */
export function toPr(solutions: readonly { logZ?: number }[]): string {
  const lines = solutions.map(({ logZ }) => {
    if (logZ === undefined) throw new InputError("a .PR file holds log Z, which only an exact method gives");
    return logZ / Math.LN10;
  });
  return `PR\n${lines.join("\n")}\n`;
}
