import { chooseDevice, type Backend, type Workload } from "../devices/choose.ts";
import { cpuDevice } from "../devices/cpu/cpu.ts";
import type { Device, Grain } from "../devices/device.ts";
import { InputError, placed } from "../errors.ts";
import type { Axes } from "../methods/enumerate/tiling.ts";
import type { Compute, Folder, Piece } from "../store/folder.ts";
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

export interface StoreOptions {
  /** A folder that keeps the work as it is done, and then the result. The same call resumes from it. Not in a browser. */
  out?: string;
  /** "I/K": does only share I of K, counted from 0. The call that finds all the shares done gives the result. */
  shard?: string;
}

/** What a shard gives while others are still to finish. */
export interface Unfinished extends Provenance {
  complete: false;
  missingShards: number[];
}

const WORTH_ANNOUNCING = 600;
const BREATH_MS = 50;

/** One call's bookkeeping: its device, clock, progress, remarks and cancellation. */
export class Job {
  device!: Device;
  private readonly startedAt = performance.now();
  private readonly warnings: string[] = [];
  private breathedAt = this.startedAt;
  private total = 0;
  private done = 0;

  /** The folder whose backend it must use. */
  private pinned: Folder | undefined;
  /** Where its passes over the states are kept. */
  folder: Folder<{ axes: Axes<number> }> | undefined;

  constructor(private readonly options: JobOptions) {
    options.signal?.throwIfAborted();
  }

  get backend(): Backend {
    if (!this.pinned) return this.options.backend ?? "auto";
    return this.pinned.computes ? this.pinned.manifest.backend : "cpu";
  }

  get grain(): Grain {
    return (this.pinned?.manifest ?? this.device).grain;
  }

  pin(folder: Folder): void {
    this.pinned = folder;
  }

  async choose(workload: Workload): Promise<Device> {
    const { pinned, folder } = this;
    this.device = await chooseDevice(this.backend, workload, (remark) => this.warn(remark)).catch(
      (error: unknown) => {
        throw placed(pinned && `${pinned.path} was begun on a GPU`, error);
      },
    );
    // A merge must cut its passes as the GPU did.
    if (folder && !folder.computes && !workload.beyondGpu)
      this.device = { ...cpuDevice(0), axes: folder.manifest.layout.axes };
    return this.device;
  }

  /** Picks the device for the next stage, and says how long a long one will take. With `cure`, one of over a day is refused. */
  async start(workload: Workload, cure?: string, advice?: string): Promise<void> {
    await this.choose(workload);
    await this.expect(workload.cost, this.folder ? undefined : cure, advice);
  }

  /** As `start`, on the device already chosen. */
  async expect(cost: number, cure?: string, advice?: string): Promise<void> {
    this.total += cost;
    const seconds = this.folder?.computes === false ? 0 : await estimateSeconds(this.device, cost);
    const duration = `about ${describeDuration(seconds)} on ${this.device.name}`;
    if (cure && seconds > DAY) throw new InputError(`this would take ${duration}: ${cure}`);
    if (seconds <= WORTH_ANNOUNCING) return;
    const remark = `${this.folder ? "the whole" : "this"} will take ${duration}${advice ? `; ${advice}` : ""}`;
    // Stored results do not keep a remark on one run of many.
    if (this.pinned) this.announce(remark);
    else this.warn(remark);
  }

  /** The result of each piece of a pass, in order. */
  gather<Each extends Piece, Found>(
    pieces: Iterable<Each>,
    compute: Compute<Each, Found>,
  ): AsyncIterable<Found> {
    if (!this.folder) return compute(pieces);
    return this.folder.gather([...pieces], compute, {
      deviceOf: () => this.device.name,
      skip: (cost) => this.extend(-cost),
      warn: (remark) => this.announce(remark),
    });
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

  /** For long work on the caller's thread: now and then, lets a signal or a timer in. */
  async breathe(): Promise<void> {
    if (performance.now() - this.breathedAt < BREATH_MS) return;
    await new Promise((resolve) => setTimeout(resolve));
    this.breathedAt = performance.now();
    this.options.signal?.throwIfAborted();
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
    const warnings = [...this.warnings, ...ownWarnings];
    if (!this.pinned) return { backend: device.backend, device: device.name, seconds, warnings };
    const { origin, manifest } = this.pinned;
    const { backend } = this.pinned.computes && device ? device : manifest;
    return {
      backend,
      device: [...origin.devices].sort().join("; "),
      seconds: seconds + origin.seconds,
      warnings,
    };
  }
}
