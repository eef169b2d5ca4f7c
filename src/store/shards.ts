// Which of several processes computes each piece.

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
export function spellShards(shards: number[]): string {
  const firsts = shards.flatMap((shard, k) => (shards[k - 1] === shard - 1 ? [] : [k]));
  return firsts
    .map((first, k) => [shards[first], shards[(firsts[k + 1] ?? shards.length) - 1]])
    .map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`))
    .join();
}
