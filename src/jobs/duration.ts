// How long a job will take.

import type { Device } from "../devices/device.ts";
import { spinLandscape } from "../methods/enumerate/landscape.ts";
import { SpinPass, partsOf } from "../methods/enumerate/spins.ts";
import { drawSpins, gaussian } from "../models/ensembles/ensemble.ts";
import { lawOf } from "../models/law.ts";

/** A block takes well under a second, so fewer than these are not worth the delay of timing the device. */
const BLOCKS_WORTH_TIMING = 2 ** 13;

const WARM_UP_MS = 150;
const TRIAL_MS = 250;

/** Enumerated states a second, from the start of an enumeration too large to finish. */
async function measureRate(device: Device): Promise<number> {
  const model = drawSpins(gaussian(44, 0.15, 1, 0), 0);
  const pass = new SpinPass(spinLandscape(model, lawOf({ alpha: 0.3, floor: 1 })), {});
  let firstAt: number | undefined;
  let mark: number | undefined;
  let states = 0;
  for await (const sums of device.sum(partsOf([pass.whole], device.blockSpins))) {
    const now = performance.now();
    firstAt ??= now;
    if (mark === undefined) {
      if (now - firstAt > WARM_UP_MS) mark = now;
      continue;
    }
    states += sums.length * 2 ** device.blockSpins;
    if (now - mark > TRIAL_MS) break;
  }
  return states / ((performance.now() - (mark ?? 0)) / 1000);
}

/** Roughly the seconds that this cost takes, or 0 for a job that is short on any device. */
export async function estimateSeconds(device: Device, cost: number): Promise<number> {
  return cost < BLOCKS_WORTH_TIMING * 2 ** device.blockSpins ? 0 : cost / (await measureRate(device));
}

export const DAY = 86_400;

const UNITS: [name: string, seconds: number][] = [
  ["years", 365.25 * DAY],
  ["days", DAY],
  ["hours", 3600],
  ["minutes", 60],
];

export function describeDuration(seconds: number): string {
  const [name, size] = UNITS.find(([, size]) => seconds >= 2 * size) ?? ["seconds", 1];
  return `${Number((seconds / size).toPrecision(2))} ${name}`;
}
