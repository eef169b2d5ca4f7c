import { chooseDevice, type Backend, type Workload } from "../devices/choose.ts";
import type { Device } from "../devices/device.ts";
import { InputError } from "../errors.ts";
import { DAY, describeDuration, estimateSeconds } from "./duration.ts";

export interface JobOptions {
  /** `auto` (the default) takes whichever is faster. `gpu` takes any WebGPU adapter, and fails without one. */
  backend?: Backend;
  /** Stops the job after the piece of work in hand. The call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called often, with the share of the work that is done. */
  onProgress?: (fraction: number) => void;
  /** Called with each remark as it arises, such as how long a large job will take. */
  onWarning?: (remark: string) => void;
}

/** What every result says about its origin. */
export interface Provenance {
  backend: Device["backend"];
  device: string;
  seconds: number;
  warnings: string[];
}

const WORTH_ANNOUNCING = 600;

/** One call's bookkeeping: its device, clock, progress, remarks and cancellation. */
export class Job {
  device!: Device;
  private readonly startedAt = performance.now();
  private readonly warnings: string[] = [];
  private total = 0;
  private done = 0;

  constructor(private readonly options: JobOptions) {
    options.signal?.throwIfAborted();
  }

  get backend(): Backend {
    return this.options.backend ?? "auto";
  }

  /** Picks the device for the next stage, and says how long a long one will take. With `cure`, one of over a day is refused. */
  async start(workload: Workload, cure?: string, advice?: string): Promise<void> {
    this.total += workload.cost;
    this.device = await chooseDevice(this.backend, workload, (remark) => this.warn(remark));
    const seconds = await estimateSeconds(this.device, workload.cost);
    const duration = `about ${describeDuration(seconds)} on ${this.device.name}`;
    if (cure && seconds > DAY) throw new InputError(`this would take ${duration}: ${cure}`);
    if (seconds > WORTH_ANNOUNCING) this.warn(`this will take ${duration}${advice ? `; ${advice}` : ""}`);
  }

  /** Adds work that was not foreseen. */
  extend(cost: number): void {
    this.total += cost;
  }

  advance(cost: number): void {
    this.options.signal?.throwIfAborted();
    this.done += cost;
    this.options.onProgress?.(this.done < this.total ? this.done / this.total : 1);
  }

  warn(remark: string): void {
    if (this.warnings.includes(remark)) return;
    this.warnings.push(remark);
    this.announce(remark);
  }

  /** Passes on a remark that belongs to one result alone. */
  announce(remark: string): void {
    this.options.onWarning?.(remark);
  }

  provenance(ownWarnings: string[] = [], device: Pick<Device, "backend" | "name"> = this.device): Provenance {
    const seconds = (performance.now() - this.startedAt) / 1000;
    return {
      backend: device.backend,
      device: device.name,
      seconds,
      warnings: [...this.warnings, ...ownWarnings],
    };
  }
}
