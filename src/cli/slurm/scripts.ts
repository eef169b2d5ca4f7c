// The batch scripts of a job array and of the job that merges it.

import { join } from "node:path";
import { InputError } from "../../errors.ts";
import { SUMMARY } from "../../jobs/stored.ts";
import { PIECES } from "../../store/manifest.ts";
import { CARD, type Directive, type Directives } from "./directives.ts";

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
  directives: Directives;
}

export const LOGS = "logs";

/** How long before its time limit a task gives up its place. Slurm may tell it up to a minute sooner. */
const NOTICE_SECONDS = 30;

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const words = (all: string[]) => all.map(quote).join(" ");

/** Unlike the shell, sbatch heeds a backslash within quotes. */
function spell([name, value]: Directive): string {
  if (value === undefined) return `#SBATCH ${name}`;
  return `#SBATCH ${name}${name.startsWith("--") ? "=" : " "}${quote(value.replaceAll("\\", "\\\\"))}`;
}

export function scriptsOf({ shards, out, cwd, program, task, input, merge, again, directives }: Submission) {
  const odd = [out, cwd, ...program, ...task, ...merge].find((text) => /\p{Cc}/u.test(text));
  if (odd)
    throw new InputError(`${JSON.stringify(odd)} has a control character, which a batch script cannot hold`);
  if (out.includes("\\"))
    throw new InputError(`Slurm cannot write its logs in ${out}, which has a backslash`);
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
        `--array=0-${shards - 1}${directives.throttle}`,
        `--signal=B:USR1@${NOTICE_SECONDS}`,
        ...(directives.lacksCard ? [`--gres=${CARD}`] : []),
      ],
      directives.array,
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
    ...head("alphafield-merge", "merge-%j", ["--kill-on-invalid-dep=yes"], directives.merge),
    ...(again
      ? [
          "# If a pass has shown that another is needed, the array is submitted again.",
          `${merging} || { [ ! -e ${quote(join(out, SUMMARY))} ] && exec ${run} ${words(again)}; }`,
        ]
      : [`exec ${merging}`]),
  ];
  return { array: array.join("\n"), merge: last.join("\n") };
}
