import { cores, startThread } from "#platform";
import type { Thread } from "../platform/platform.ts";
import type { Output, Task, TaskName } from "./tasks.ts";

interface Member {
  thread: Thread;
  /** The last `shared` that it was sent. */
  holds?: WeakRef<object>;
  /** A thread answers in the order asked. */
  waiting: { resolve: (output: never) => void; reject: (error: Error) => void }[];
}

/** Threads stay warm between jobs, but only a busy one keeps the process alive. */
const members = new Set<Member>();

function recruit(): Member {
  const waiting: Member["waiting"] = [];
  const thread = startThread(
    (output) => {
      waiting.shift()?.resolve(output as never);
      thread.keepAlive(waiting.length > 0);
    },
    (error) => {
      members.delete(member);
      for (const { reject } of waiting.splice(0)) reject(error);
    },
  );
  const member = { thread, waiting };
  members.add(member);
  return member;
}

export const isPoolWarm = (): boolean => members.size > 0;

export function performInPool<Name extends TaskName>(task: Task<Name>): Promise<Output<Name>> {
  let idlest: Member | undefined;
  for (const member of members) if (!idlest || member.waiting.length < idlest.waiting.length) idlest = member;
  const member = !idlest || (idlest.waiting.length > 0 && members.size < cores()) ? recruit() : idlest;
  const { thread, waiting } = member;
  const shared = member.holds?.deref() === task.shared ? undefined : task.shared;
  if (shared) member.holds = new WeakRef(shared);
  return new Promise((resolve, reject) => {
    waiting.push({ resolve, reject });
    thread.keepAlive(true);
    thread.send({ ...task, shared });
  });
}
