// Counter-based random numbers. Twin of src/math/random.ts; docs/sweeps.md gives the layout.

import constants::N;
import package::common::buffers::batch;
import package::common::elementary::log1pOver;

fn multiplyHigh(a: u32, b: u32) -> u32 {
  let middle = (a >> 16) * (b & 0xffff) + (((a & 0xffff) * (b & 0xffff)) >> 16);
  let other = (a & 0xffff) * (b >> 16) + (middle & 0xffff);
  return (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16);
}

// Philox4x32-10 (Salmon et al., 2011).
fn randomBlock(sample: vec2u, purpose: u32, block: u32) -> vec4u {
  var c = vec4u(block, N | (purpose << 24), sample);
  var key = batch.seed;
  for (var turn = 0u; turn < 10; turn++) {
    c = vec4u(
      multiplyHigh(0xcd9e8d57, c.z) ^ c.y ^ key.x,
      0xcd9e8d57 * c.z,
      multiplyHigh(0xd2511f53, c.x) ^ c.w ^ key.y,
      0xd2511f53 * c.x,
    );
    key += vec2u(0x9e3779b9, 0xbb67ae85);
  }
  return c;
}

// The index of a model's sample, as low and high words.
fn sampleOf(model: u32) -> vec2u {
  let low = batch.firstSample.x + model;
  return vec2u(low, batch.firstSample.y + u32(low < model));
}

// The cosine and sine of word/2^32 turns. The built-ins may be off by 2^-11.
fn direction(word: u32) -> vec2f {
  let quadrant = (word + 0x20000000) >> 30;
  let x = f32(bitcast<i32>(word - (quadrant << 30))) * (6.283185307179586 * 0x1p-32);
  let x2 = x * x;
  let c = 1 - x2 * (1.0 / 2 - x2 * (1.0 / 24 - x2 * (1.0 / 720 - x2 * (1.0 / 40320))));
  let s = x * (1 - x2 * (1.0 / 6 - x2 * (1.0 / 120 - x2 * (1.0 / 5040 - x2 * (1.0 / 362880)))));
  let turned = select(vec2f(c, s), vec2f(-s, c), (quadrant & 1) == 1);
  return select(turned, -turned, quadrant >= 2);
}

// Box–Muller. A uniform near 1 would round, so there the logarithm is taken from its complement.
fn normalPair(words: vec2u) -> vec2f {
  let below = (f32(words.x) + 0.5) * 0x1p-32;
  let above = (f32(~words.x) + 0.5) * 0x1p-32;
  let surprise = select(-log(below), above * log1pOver(-above), above < 0.5);
  return sqrt(2 * surprise) * direction(words.y);
}

fn normalBlock(sample: vec2u, purpose: u32, block: u32) -> vec4f {
  let words = randomBlock(sample, purpose, block);
  return vec4f(normalPair(words.xy), normalPair(words.zw));
}

// Wellons's lowbias32.
fn scramble(word: u32) -> u32 {
  let once = (word ^ (word >> 16)) * 0x7feb352d;
  let twice = (once ^ (once >> 15)) * 0x846ca68b;
  return twice ^ (twice >> 16);
}

// A Markov chain's numbers, between 0 and 1. Philox gives the keys.
fn roll(keys: vec2u, turn: u32, index: u32) -> f32 {
  return (f32(scramble(scramble(keys.x + index) ^ scramble(keys.y + turn)) >> 9) + 0.5) * 0x1p-23;
}

// Number i of the eight that a block gives, uniform in ±1.
fn coarseUniform(words: vec4u, i: u32) -> f32 {
  return (f32((words[i / 2] >> (16 * (i % 2))) & 0xffff) + 0.5) * 0x1p-15 - 1;
}
