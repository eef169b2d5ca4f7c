// Streaming statistics in constant memory.

export interface Statistics {
  /** Null when there are no values, and `sd` and `se` also when there is only one. */
  mean: number | null;
  sd: number | null;
  se: number | null;
  median: number | null;
  count: number;
}

/** A summary as plain data, which results folders hold. `bins` run from that of `min` to that of `max`. */
export type SavedSummary =
  | { values: Float64Array }
  | (Record<"count" | "min" | "max" | "pivot" | "sum" | "squares" | "shift", number> & { bins: number[] });

/** Up to this many values are kept, and their median is exact. */
const KEPT = 2 ** 14;

const BINS = 2 ** 15;

/** Values are staged here a chunk at a time, since constant arrays are much faster to index. */
const CHUNK = 2048;
const staged = new Float64Array(CHUNK);
const rounded = new Float32Array(CHUNK);
const roundedBits = new Int32Array(rounded.buffer);

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** Turns a float32's bits into a key, an integer that rises with the value, and back. */
const reorder = (word: number) => word ^ ((word >> 31) >>> 1);

function keyOf(value: number): number {
  float[0] = value;
  return reorder(bits[0]);
}

function valueOf(key: number): number {
  bits[0] = reorder(key);
  return float[0];
}

/** The smallest value that rounds to this key. */
const edgeOf = (key: number) => (valueOf(key - 1) + valueOf(key)) / 2;

/**
 * The mean, spread and median of a stream of values. NaN stands for no value.
 *
 * The median comes from a histogram of the values' leading bits, with as many bits as let their whole range
 * fit. That depends on the values alone, so summaries merge without loss, and a bin is never wider than
 * 2^-6 of its values. How the stream is cut into calls to `add` changes no bit of the result.
 */
export class Summary {
  private count = 0;
  private min = Infinity;
  private max = -Infinity;
  /** The sums are of distances from the first value, so that a small spread about a large mean survives. */
  private pivot = 0;
  private sum = 0;
  private squares = 0;
  private kept: number[] | undefined = [];
  /** The bin of a key is (key >> shift) mod BINS. Made when the values become too many to keep. */
  private bins = new Float64Array(0);
  private shift = 0;

  add(values: Float32Array | Float64Array): void {
    let k = 0;
    for (; this.kept && k < values.length; k++) if (!Number.isNaN(values[k])) this.keep(values[k]);
    for (; k < values.length; k += CHUNK) {
      const chunk = values.subarray(k, k + CHUNK);
      staged.set(chunk);
      rounded.set(chunk);
      for (let next = 0; (next = this.addStaged(next, chunk.length)) < chunk.length;) {
        if (Number.isNaN(staged[next])) next++;
        else this.widen(staged[next], staged[next]);
      }
    }
  }

  save(): SavedSummary {
    if (this.kept) return { values: Float64Array.from(this.kept) };
    const { count, min, max, pivot, sum, squares, shift } = this;
    const bins: number[] = [];
    this.eachBin((_, count) => bins.push(count));
    return { count, min, max, pivot, sum, squares, shift, bins };
  }

  merge(other: SavedSummary): void {
    if ("values" in other) return this.add(other.values);
    if (this.count === 0) this.pivot = other.pivot;
    this.stopKeeping();
    this.widen(other.min, other.max);
    const { bins, shift } = this;
    const first = keyRange(other.min, other.max)[0] >> other.shift;
    for (let k = 0; k < other.bins.length; k++)
      bins[((first + k) >> (shift - other.shift)) & (BINS - 1)] += other.bins[k];
    const gap = other.pivot - this.pivot;
    this.count += other.count;
    this.squares += other.squares + gap * (2 * other.sum + gap * other.count);
    this.sum += other.sum + gap * other.count;
  }

  statistics(): Statistics {
    const { count, sum } = this;
    if (count === 0) return { mean: null, sd: null, se: null, median: null, count };
    const sd = count > 1 ? Math.sqrt(Math.max(this.squares - (sum * sum) / count, 0) / (count - 1)) : null;
    return {
      mean: this.pivot + sum / count,
      sd,
      se: sd && sd / Math.sqrt(count),
      median: this.median(),
      count,
    };
  }

  private keep(value: number): void {
    if (this.count++ === 0) this.pivot = value;
    this.sum += value - this.pivot;
    this.squares += (value - this.pivot) * (value - this.pivot);
    if (this.kept!.push(value) > KEPT) this.stopKeeping();
  }

  private stopKeeping(): void {
    const { kept } = this;
    if (!kept) return;
    this.kept = undefined;
    this.bins = new Float64Array(BINS);
    if (kept.length > 0) this.widen(Math.min(...kept), Math.max(...kept));
    for (const value of kept) this.bins[(keyOf(value) >> this.shift) & (BINS - 1)]++;
  }

  /** The hot loop, which must keep pace with a GPU. Returns the index of the first value that it cannot take. */
  private addStaged(from: number, end: number): number {
    const { bins, shift, pivot, min, max } = this;
    let { sum, squares } = this;
    let k = from;
    for (; k < end; k++) {
      const value = staged[k];
      if (!(value >= min && value <= max)) break;
      sum += value - pivot;
      squares += (value - pivot) * (value - pivot);
      bins[(reorder(roundedBits[k]) >> shift) & (BINS - 1)]++;
    }
    this.sum = sum;
    this.squares = squares;
    this.count += k - from;
    return k;
  }

  /** Extends the range, and coarsens the histogram if the range no longer fits. */
  private widen(low: number, high: number): void {
    const min = Math.min(this.min, low);
    const max = Math.max(this.max, high);
    const [first, last] = keyRange(min, max);
    let { shift } = this;
    while ((last >> shift) - (first >> shift) >= BINS) shift++;
    if (shift > this.shift) {
      const bins = new Float64Array(BINS);
      this.eachBin((key, count) => (bins[(key >> shift) & (BINS - 1)] += count));
      this.bins = bins;
      this.shift = shift;
    }
    this.min = min;
    this.max = max;
  }

  /** Visits the bins in rising order, with the first key of each. */
  private eachBin(visit: (key: number, count: number) => void): void {
    const { bins, shift } = this;
    const [first, last] = keyRange(this.min, this.max);
    for (let bin = first >> shift; bin <= last >> shift; bin++) visit(bin << shift, bins[bin & (BINS - 1)]);
  }

  private median(): number {
    if (this.kept) {
      const sorted = Float64Array.from(this.kept).toSorted();
      return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
    }
    let rank = this.count / 2;
    let median = 0;
    this.eachBin((key, count) => {
      if (rank > 0 && rank <= count) {
        const from = Math.max(edgeOf(key), this.min);
        const to = Math.min(edgeOf(key + (1 << this.shift)), this.max);
        median = from + ((to - from) * rank) / count;
      }
      rank -= count;
    });
    return Math.min(Math.max(median, this.min), this.max);
  }
}

/** Zero has two keys, one for each sign, and a range that ends there takes in both. */
const keyRange = (min: number, max: number) => [keyOf(min || -0), keyOf(max || 0)];
