// The UAI competitions' format, and toulbar2's .LG, which has logarithms for values.

import { sizeOf } from "../../models/factor-model.ts";
import { MAX_STATES, checkCount } from "../limits.ts";
import type { Interpretation, Reading } from "./reader.ts";
import { Tokens } from "./tokens.ts";

export function readUai(text: string, options: Interpretation, logarithms: boolean): Reading {
  const tokens = new Tokens(text, options, (first) => /^(MARKOV|BAYES)$/.test(first));
  tokens.word("the word MARKOV or BAYES");
  const n = tokens.whole("the number of variables");
  checkCount("variables", n);
  const cardinalities = Array.from({ length: n }, (_, i) =>
    tokens.whole(`the number of states of variable ${i}`, 1, MAX_STATES),
  );
  const count = tokens.whole("the number of factors");
  checkCount("factors", count);

  let entries = 0;
  const scopes = Array.from({ length: count }, (_, k) => {
    const length = tokens.whole(`the size of factor ${k}'s scope`, 0, n);
    const scope = Array.from({ length }, () => tokens.whole(`a variable of factor ${k}`, 0, n - 1));
    if (new Set(scope).size < length) throw tokens.error(`factor ${k} names a variable twice`);
    checkCount("table entries", (entries += sizeOf(cardinalities, scope)));
    return scope;
  });
  const factors = scopes.map((scope, k) => {
    const [size, wanted] = [tokens.whole(`the size of factor ${k}'s table`), sizeOf(cardinalities, scope)];
    if (size !== wanted)
      throw tokens.error(
        `factor ${k}'s table is said to have ${size} entries, but its scope has ${wanted} states`,
      );
    const what = `an entry of factor ${k}`;
    const table = Array.from({ length: size }, () =>
      logarithms ? tokens.energy(what) : tokens.logWeight(what),
    );
    return { scope, table: table.map((energy) => (energy > -Infinity ? energy : null)) };
  });
  tokens.finish(`the last of the ${count} tables`);
  return { model: { cardinalities, factors }, remarks: tokens.table.remarks, maximized: false };
}
