/** Desktop drivers and browsers reset a GPU that is busy for a second or two, so a submission aims far lower. */
const TARGET_SECONDS = 0.05;

/** The cost of the first submission: milliseconds on the weakest hardware. */
const CAUTIOUS = 2 ** 26;

/** Learns how much work of one kind fits in a submission. Costs are in enumerated states. */
export class Pace {
  budget = CAUTIOUS;
  private lastFinish = 0;

  /** Submissions queue up, so one's own time starts when the one before it finished. */
  record(cost: number, submittedAt: number): void {
    const now = performance.now();
    const seconds = (now - Math.max(submittedAt, this.lastFinish)) / 1000;
    this.lastFinish = now;
    const affordable = (cost * TARGET_SECONDS) / Math.max(seconds, 1e-4);
    // Growth is capped because results can arrive in a bunch. A small, quick submission is mostly latency.
    if (seconds > TARGET_SECONDS) this.budget = affordable;
    else this.budget = Math.max(this.budget, Math.min(affordable, 4 * cost));
  }
}
