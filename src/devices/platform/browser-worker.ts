import { perform, type Task } from "../cpu/tasks.ts";

addEventListener("message", ({ data }: MessageEvent<Task>) => postMessage(perform(data)));
