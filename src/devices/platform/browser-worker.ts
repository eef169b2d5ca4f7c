import { performOnThread, type Task } from "../cpu/tasks.ts";

addEventListener("message", ({ data }: MessageEvent<Task>) => {
  performOnThread(data).then((output) => postMessage(output), reportError);
});
