// The batch scripts of a job array and of the job that merges it.

import { join } from "node:path";
import { InputError } from "../../errors.ts";
import { SUMMARY } from "../../jobs/stored.ts";
import { PIECES } from "../../store/manifest.ts";

export interface Submission {
  shards: number;
  /** Absolute. */
  out: string;
  cwd: string;
  /** What starts alphafield. */
  program: string[];
  /** A task's arguments, without its folder and shard, and what it reads on standard input. */
  task: string[];
  input?: string;
  /** Further arguments of `merge`. */
  merge: string[];
  /** The arguments that submit all this again, for work that can take further passes. */
  again?: string[];
  gpu: boolean;
  /** The user's options for sbatch. */
  extras: string[];
}

export const LOGS = "logs";

/** How long before its time limit a task gives up its place. */
const NOTICE_SECONDS = 30;

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const words = (all: string[]) => all.map(quote).join(" ");

type Directive = [name: string, value?: string];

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

/** Unlike the shell, sbatch heeds a backslash within quotes. */
function spell([name, value]: Directive): string {
  if (value === undefined) return `#SBATCH ${name}`;
  return `#SBATCH ${name}${name.startsWith("--") ? "=" : " "}${quote(value.replaceAll("\\", "\\\\"))}`;
}

const asksForGpus = ([name]: Directive) => /^(-G|--gres.*|--gpu.*|--.*-per-gpu)$/.test(name);

export function scriptsOf({ shards, out, cwd, program, task, input, merge, again, gpu, extras }: Submission) {
  const odd = [out, cwd, ...program, ...task, ...merge].find((text) => /\p{Cc}/u.test(text));
  if (odd)
    throw new InputError(`${JSON.stringify(odd)} has a control character, which a batch script cannot hold`);
  if (out.includes("\\"))
    throw new InputError(`Slurm cannot write its logs in ${out}, which has a backslash`);
  const options = extras.flatMap((text) => text.trim().split(/\s+(?=--?[a-zA-Z])/));
  const isThrottle = (text: string) => /^--array=%\d+$/.test(text);
  const throttle = options.findLast(isThrottle)?.replace("--array=", "") ?? "";
  const own = options.filter((text) => !isThrottle(text)).map(parseDirective);
  const run = words(program);
  const head = (name: string, log: string, more: string[], theirs: Directive[]) => [
    "#!/bin/bash",
    `#SBATCH --job-name=${name}`,
    ...more.map((option) => `#SBATCH ${option}`),
    "#SBATCH --requeue",
    "#SBATCH --open-mode=append",
    spell(["--output", join(out.replaceAll("%", "%%"), LOGS, `${log}.log`)]),
    ...theirs.map(spell),
    `cd ${quote(cwd)} || exit`,
  ];

  const array = [
    ...head(
      "alphafield",
      "%A_%a",
      [
        `--array=0-${shards - 1}${throttle}`,
        `--signal=B:USR1@${NOTICE_SECONDS}`,
        ...(gpu && !own.some(([name]) => /^(-G|--gres|--gpus.*)$/.test(name)) ? ["--gres=gpu:1"] : []),
      ],
      own,
    ),
    "# Near its time limit a task goes back in the queue, provided that the work is getting on.",
    `pieces() { ls ${quote(join(out, PIECES))} 2>/dev/null | grep -c '[0-9][.]json$'; }`,
    "before=$(pieces)",
    `trap '[ "$(pieces)" != "$before" ] && scontrol requeue "\${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"' USR1`,
    `${run} ${words([...task, "--out", out])} --shard "$SLURM_ARRAY_TASK_ID/${shards}"${input ? ` <<<${quote(input)}` : ""} &`,
    "task=$!",
    "# A signal ends the first wait early.",
    'wait "$task" || wait "$task"',
  ];
  const merging = `${run} ${words(["merge", out, ...merge])}`;
  const last = [
    ...head(
      "alphafield-merge",
      "merge-%j",
      ["--kill-on-invalid-dep=yes"],
      own.filter((each) => !asksForGpus(each)),
    ),
    ...(again
      ? [
          "# If a pass has shown that another is needed, the array is submitted again.",
          `${merging} || { [ ! -e ${quote(join(out, SUMMARY))} ] && exec ${run} ${words(again)}; }`,
        ]
      : [`exec ${merging}`]),
  ];
  return { array: array.join("\n"), merge: last.join("\n") };
}
