import { performOnThread, type Task } from "../cpu/tasks.ts";

addEventListener("message", ({ data }: MessageEvent<Task>) => postMessage(performOnThread(data)));
