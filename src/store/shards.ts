// Which of several processes computes each piece.

import { Incomplete } from "../errors.ts";
import type { Piece } from "./folder.ts";

/** Each piece goes to the shard with the least work so far. */
export function ownersOf(pieces: Piece[], shards: number): number[] {
  const loads = new Float64Array(shards);
  return pieces.map(({ cost }) => {
    let idlest = 0;
    for (let shard = 1; shard < shards; shard++) if (loads[shard] < loads[idlest]) idlest = shard;
    loads[idlest] += cost;
    return idlest;
  });
}

/** As Slurm's --array takes them: "0-2,5". */
function spellShards(shards: number[]): string {
  const firsts = shards.flatMap((shard, k) => (shards[k - 1] === shard - 1 ? [] : [k]));
  return firsts
    .map((first, k) => [shards[first], shards[(firsts[k + 1] ?? shards.length) - 1]])
    .map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`))
    .join();
}

/** Says what is lacking and how to finish it. `owners` are those of the missing pieces, among `count` shards. */
export function incomplete(lack: string, owners: number[], count: number): Incomplete {
  const shards = [...new Set(owners)].sort((a, b) => a - b);
  if (count === 1) return new Incomplete(`${lack}: run its command again to finish it`, shards);
  const named = shards.length > 20 ? spellShards(shards) : shards.join(", ");
  const [noun, pronoun] = shards.length > 1 ? ["shards", "each"] : ["shard", "it"];
  return new Incomplete(
    `${lack}, from the ${noun} ${named} of ${count}: run ${pronoun} with --shard I/${count}`,
    shards,
  );
}
