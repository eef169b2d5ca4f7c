// The user's options for sbatch.

import { InputError } from "../../errors.ts";

export type Directive = [name: string, value?: string];

function parseDirective(text: string): Directive {
  const [, long, short, value] = /^(?:(--[a-z][\w-]*)(?:=|\s+|$)|(-[a-zA-Z])\s*)(.*)$/.exec(text) ?? [];
  if (!long && !short)
    throw new InputError(`sbatch is ${JSON.stringify(text)}, but must be an option such as --partition=gpu`);
  if (["--array", "-a", "--wrap"].includes(long ?? short))
    throw new InputError(
      `sbatch cannot take ${long ?? short}, since the script is an array of its own. To limit how many tasks run at once, give --sbatch=--array=%N`,
    );
  return [long ?? short, value.replace(/^(["'])(.*)\1$/, "$2") || undefined];
}

const isAboutGpus = ([name, value = ""]: Directive) =>
  /^(-G|--gres.*|--gpu.*|--.*-per-gpu)$/.test(name) || (name.startsWith("--tres") && value.includes("gpu"));

/** A list of resources can be of anything, such as scratch space. Slurm calls a share of a card `shard` or `mps`. */
const choosesGpus = ([name, value = ""]: Directive) =>
  /^(-G|--gpus.*)$/.test(name) ||
  (/^--(gres|tres-per-task)$/.test(name) && /\b(gpu|shard|mps|none)\b/.test(value));

/** Only the last `--gres` counts, so the card has to join that one. */
function withCard(directives: Directive[]): Directive[] {
  const gres = directives.findLastIndex(([name]) => name === "--gres");
  return gres < 0 ? directives : directives.with(gres, ["--gres", `${directives[gres][1]},${CARD}`]);
}

export interface Directives {
  array: Directive[];
  merge: Directive[];
  /** "%N", to follow the array's indices, or nothing. */
  throttle: string;
  /** Whether the array has still to ask for its card. */
  lacksCard: boolean;
}

export const CARD = "gpu:1";

export function directivesOf(extras: string[], gpu: boolean): Directives {
  const options = extras.flatMap((text) => text.trim().split(/\s+(?=--?[a-zA-Z])/));
  const isThrottle = (text: string) => /^--array=%\d+$/.test(text);
  const own = options.filter((text) => !isThrottle(text)).map(parseDirective);
  const array = gpu && !own.some(choosesGpus) ? withCard(own) : own;
  return {
    array,
    merge: own.filter((each) => !isAboutGpus(each)),
    throttle: options.findLast(isThrottle)?.replace("--array=", "") ?? "",
    lacksCard: gpu && !array.some(choosesGpus),
  };
}

/** SBATCH_PARTITION and its like override a script's directives, but not the command line. */
export const asArguments = (directives: Directive[]): string[] =>
  directives.flatMap(([name, value]) =>
    value === undefined ? [name] : name.startsWith("--") ? [`${name}=${value}`] : [name, value],
  );
