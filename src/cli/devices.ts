import type { Command } from "commander";
import { devices, type Survey } from "../devices/survey.ts";
import { print } from "./terminal.ts";

export function addDevices(program: Command): void {
  program
    .command("devices")
    .description("what this machine can compute on, and how to get a missing GPU working")
    .option("--json", "print JSON instead of text")
    .action(async ({ json }: { json?: boolean }) => {
      const survey = await devices();
      await print(json ? [JSON.stringify(survey)] : [`CPU  ${survey.cpu.name}`, ...describeGpu(survey)]);
    });
}

function describeGpu({ gpu }: Survey): string[] {
  if (!gpu.available) {
    const log = gpu.log
      ? ["", "Dawn and the drivers said:", ...gpu.log.split("\n").map((line) => `  ${line}`)]
      : [];
    return [`GPU  none: ${gpu.problem}`, "", gpu.cure, ...log];
  }
  if (!gpu.software) return [`GPU  ${gpu.name}`];
  return [
    `GPU  ${gpu.name}`,
    "",
    "This is a software adapter: --backend gpu uses it, but auto prefers the CPU.",
    `To use a card instead: ${gpu.cure}`,
  ];
}
