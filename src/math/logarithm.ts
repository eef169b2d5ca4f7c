// The logarithm and the exponential for hot loops, within a few roundings. Math's are calls, and take several times as long.

/** For each value of the exponent's bits, that power of two. */
const powers = new Float64Array(2048).map((_, bits) => 2 ** (bits - 1023));

/** A high word less this has a mantissa's octave from about 0.7 to 1.4, with 1 in the middle of a bin. */
const OCTAVE_START = 0x3fe6a000 - 0x200;

const points = new Float64Array(1024);
new Int32Array(points.buffer).set(
  Int32Array.from({ length: 2048 }, (_, k) => (k % 2) * (OCTAVE_START + 0x200 + ((k >> 1) << 10))),
);
const inverses = points.map((point) => 1 / point);
const logarithms = points.map(Math.log);

/** Of a positive number, given its high word. For zero it is merely finite. */
export const logOf = (x: number, highWord: number): number => {
  const place = (highWord - OCTAVE_START) | 0;
  const octave = place >> 20;
  const bin = (place >> 10) & 1023;
  const z = (x * powers[(1023 - octave) & 2047] - points[bin]) * inverses[bin];
  return octave * Math.LN2 + logarithms[bin] + (z + z * z * (z * (1 / 3) - 0.5 + z * z * (z * 0.2 - 0.25)));
};

const STEPS = 256;
const fractions = new Float64Array(STEPS).map((_, step) => 2 ** (step / STEPS));

/** It is 0 below about e^−708, and Infinity above e^709. */
export const expOf = (x: number): number => {
  const steps = x * (STEPS / Math.LN2) + 1023 * STEPS;
  if (!(steps >= STEPS)) return 0;
  if (steps >= 2046 * STEPS) return Infinity;
  const whole = (steps + 0.5) | 0;
  const z = x - (whole - 1023 * STEPS) * (Math.LN2 / STEPS);
  const series = 1 + z + z * z * (0.5 + z * (1 / 6) + z * z * (1 / 24));
  return powers[(whole >> 8) & 2047] * fractions[whole & 255] * series;
};
