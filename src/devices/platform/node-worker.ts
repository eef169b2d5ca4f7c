import { parentPort } from "node:worker_threads";
import { performOnThread, type Task } from "../cpu/tasks.ts";

parentPort?.on("message", (task: Task) => {
  void performOnThread(task).then((output) => parentPort?.postMessage(output));
});
