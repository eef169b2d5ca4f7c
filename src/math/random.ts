// Counter-based random numbers. Twin of shaders/common/random.wgsl; docs/sweeps.md gives the layout.

/** Names one endless sequence of random words. */
export interface Stream {
  seed: number;
  /** The number of spins, so that different sizes are independent. */
  n: number;
  sample: number;
  /** What the numbers are for, below 256. */
  purpose: number;
}

const WORD = 2 ** 32;

export const splitWords = (value: number): [number, number] => [value % WORD, Math.floor(value / WORD)];

function multiplyHigh(a: number, b: number): number {
  const middle = (a >>> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >>> 16);
  const other = (a & 0xffff) * (b >>> 16) + (middle & 0xffff);
  return ((a >>> 16) * (b >>> 16) + (middle >>> 16) + (other >>> 16)) | 0;
}

/** Philox4x32-10 (Salmon et al., 2011). Replaces the counter with its four random words. */
export function philox(counter: Uint32Array, key0: number, key1: number): void {
  let a = counter[0] | 0,
    b = counter[1] | 0,
    c = counter[2] | 0,
    d = counter[3] | 0;
  for (let round = 0; round < 10; round++) {
    const nextA = multiplyHigh(0xcd9e8d57, c) ^ b ^ key0;
    b = Math.imul(0xcd9e8d57, c);
    c = multiplyHigh(0xd2511f53, a) ^ d ^ key1;
    d = Math.imul(0xd2511f53, a);
    a = nextA;
    key0 = (key0 + 0x9e3779b9) | 0;
    key1 = (key1 + 0xbb67ae85) | 0;
  }
  counter[0] = a;
  counter[1] = b;
  counter[2] = c;
  counter[3] = d;
}

const words = new Uint32Array(4);

function loadBlock({ seed, n, sample, purpose }: Stream, block: number): void {
  words[0] = block;
  words[1] = n | (purpose << 24);
  words[2] = sample;
  words[3] = sample / WORD;
  philox(words, seed | 0, (seed / WORD) | 0);
}

export function wordAt(stream: Stream, k: number): number {
  loadBlock(stream, k >>> 2);
  return words[k & 3];
}

/** `out` holds whole blocks. */
export function fillWords(out: Uint32Array, stream: Stream): void {
  for (let k = 0; k < out.length; k += 4) {
    loadBlock(stream, k / 4);
    out.set(words, k);
  }
}

/** The Box–Muller transform of the loaded block's words `first` and `first` + 1. */
const radiusAt = (first: number) => Math.sqrt(-2 * Math.log((words[first] + 0.5) / WORD));
const angleAt = (first: number) => (2 * Math.PI * words[first + 1]) / WORD;

/** Number k of those that `fillNormal` gives. */
export function normalAt(stream: Stream, k: number): number {
  loadBlock(stream, k >>> 2);
  return radiusAt(k & 2) * (k & 1 ? Math.sin(angleAt(k & 2)) : Math.cos(angleAt(k & 2)));
}

/** Standard normal deviates, four to a block. */
export function fillNormal(out: Float64Array, stream: Stream): void {
  for (let k = 0; k < out.length; k += 2) {
    if (k % 4 === 0) loadBlock(stream, k / 4);
    const radius = radiusAt(k % 4);
    const angle = angleAt(k % 4);
    out[k] = radius * Math.cos(angle);
    if (k + 1 < out.length) out[k + 1] = radius * Math.sin(angle);
  }
}

/** Returns the stream's next number from 0 up to 1 each time it is called. Each has 53 bits, so a block gives two. */
export function uniforms(stream: Stream): () => number {
  let [count, spare] = [0, 0];
  return () => {
    if (count++ % 2 === 1) return spare;
    loadBlock(stream, count >>> 1);
    spare = (words[2] + (words[3] >>> 11) / 2 ** 21) / WORD;
    return (words[0] + (words[1] >>> 11) / 2 ** 21) / WORD;
  };
}

/** The starting point of one run, uniform in ±width. Sixteen bits are plenty, so a block gives eight. */
export function fillStart(out: Float64Array, stream: Stream, run: number, width: number): void {
  const blocks = Math.ceil(stream.n / 8);
  for (let i = 0; i < stream.n; i++) {
    if (i % 8 === 0) loadBlock(stream, run * blocks + i / 8);
    const half = (words[(i >> 1) & 3] >>> (16 * (i & 1))) & 0xffff;
    out[i] = width * ((half + 0.5) / 0x8000 - 1);
  }
}

/** Wellons's lowbias32, a bijection in which every bit affects every other. */
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

/** A Markov chain needs a number at every step, and Philox would take most of its time. So Philox only keys these. */
export class Dice {
  private readonly ofIndex: number;
  private readonly ofTurns: number;
  private ofTurn = 0;

  constructor(stream: Stream, block: number) {
    loadBlock(stream, block);
    this.ofIndex = words[0] | 0;
    this.ofTurns = words[1] | 0;
  }

  /** Makes every index give a fresh number. */
  turnTo(turn: number): this {
    this.ofTurn = scramble((this.ofTurns + turn) | 0);
    return this;
  }

  /** Between 0 and 1. It has 23 bits, so that float32 holds it exactly. */
  roll(index: number): number {
    return ((scramble(scramble((this.ofIndex + index) | 0) ^ this.ofTurn) >>> 9) + 0.5) / 2 ** 23;
  }
}

/** The index at which the running sum of some weights passes a share of their total. */
export function pick(weights: Float64Array, share: number): number {
  let [left, chosen] = [0, 0];
  for (let k = 0; k < weights.length; k++) left += weights[k];
  left *= share;
  // Rounding can leave a little over at the end, which goes to the last index with any weight.
  for (let k = 0; k < weights.length && left >= 0; left -= weights[k++]) if (weights[k] > 0) chosen = k;
  return chosen;
}
