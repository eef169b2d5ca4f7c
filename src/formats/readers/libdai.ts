// libDAI's .fg.

import { MAX_STATES, checkCount } from "../limits.ts";
import { positionsOf, type Interpretation, type Reading } from "./reader.ts";
import { Tokens } from "./tokens.ts";

export function readLibdai(text: string, options: Interpretation): Reading {
  const tokens = new Tokens(text, options);
  const count = tokens.whole("the number of factors", 1);
  checkCount("factors", count);
  const states = new Map<number, number>();
  let [entries, repeats] = [0, 0];

  const blocks = Array.from({ length: count }, (_, k) => {
    const length = tokens.whole(`the size of factor ${k}'s scope`, 0, 64);
    const members = Array.from({ length }, () => tokens.whole(`a label in factor ${k}`));
    if (new Set(members).size < length) throw tokens.error(`factor ${k} names a variable twice`);
    let size = 1;
    for (const label of members) {
      const cardinality = tokens.whole(`the number of states of variable ${label}`, 1, MAX_STATES);
      if ((states.get(label) ?? cardinality) !== cardinality)
        throw tokens.error(
          `variable ${label} has ${cardinality} states here, but ${states.get(label)} in an earlier factor`,
        );
      states.set(label, cardinality);
      size *= cardinality;
    }
    checkCount("table entries", (entries += size));

    // An entry that is left out has the weight 0.
    const table = Array<number | null>(size).fill(null);
    const listed = new Set<number>();
    for (let left = tokens.whole(`the number of entries of factor ${k}`); left > 0; left--) {
      const index = tokens.whole(`an index in factor ${k}`, 0, size - 1);
      const energy = tokens.logWeight(`an entry of factor ${k}`);
      if (listed.size === listed.add(index).size) repeats++;
      table[index] = energy > -Infinity ? energy : null;
    }
    return { members, table };
  });
  tokens.finish(`the last of the ${count} factors`);

  const { remarks } = tokens.table;
  if (repeats > 0)
    remarks.push(`${repeats} entries repeat an index, and as in libDAI the last value is kept`);
  const { labels, positionOf } = positionsOf(Float64Array.from(states.keys()));
  // Here the first variable runs fastest, so reversing the scope leaves the table as it is.
  const factors = blocks.map(({ members, table }) => ({
    scope: members.toReversed().map((label) => positionOf(label)),
    table,
  }));
  return {
    model: { labels, cardinalities: labels.map((label) => states.get(label)!), factors },
    remarks,
    maximized: false,
  };
}
