/** Desktop drivers and browsers reset a GPU that is busy for a second or two, so a submission aims far lower. */
const TARGET_SECONDS = 0.05;

/** The cost of the first submission: milliseconds on the weakest hardware. */
const CAUTIOUS = 2 ** 26;

/** Learns how much work of one kind fits in a submission. Costs are in enumerated states. */
export class Pace {
  budget = CAUTIOUS;
  private lastFinish = 0;

  /** Submissions queue up, so one's own time starts when the one before it finished. `cost` is of each of `count`. */
  record(cost: number, submittedAt: number, count = 1): void {
    const now = performance.now();
    const seconds = (now - Math.max(submittedAt, this.lastFinish)) / 1000 / count;
    this.lastFinish = now;
    const affordable = (cost * TARGET_SECONDS) / Math.max(seconds, 1e-4);
    // Delays on the host look like a slow GPU, so shrinking has a limit. Results can arrive in a bunch, so
    // growth has one too. A small, quick submission is mostly latency, and is no reason to shrink.
    if (seconds > TARGET_SECONDS) this.budget = Math.max(affordable, CAUTIOUS / 8);
    else this.budget = Math.max(this.budget, Math.min(affordable, 4 * cost));
  }
}
