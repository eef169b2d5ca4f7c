// Run as a child process: prints what Dawn finds on this machine.

import { askDawn, type Finding } from "./dawn.ts";

const finding = await askDawn().then(
  ({ adapter }): Finding =>
    !adapter ? "no-adapter" : adapter.info.isFallbackAdapter ? "software" : "hardware",
  (error: Error): Finding => {
    console.error(error.message);
    return "no-dawn";
  },
);
console.log(finding);
