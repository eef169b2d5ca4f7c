// WGSL has no log1p or expm1, and promises only absolute accuracy for log and tanh.

const LN2 = 0.6931471805599453;
const LOG2E = 1.4426950408889634;

// log(1 + z)/z, which is 1 at z = 0. For z ≤ −1 it is large and finite.
fn log1pOver(z: f32) -> f32 {
  let small = abs(z) < 0.25;
  let inverse = 1 / select(z, 2 + z, small);
  // log(1 + z) = 2·atanh(z/(2 + z)).
  let y2 = z * inverse * z * inverse;
  let series = 2 + y2 * (2.0 / 3 + y2 * (2.0 / 5 + y2 * (2.0 / 7)));
  return inverse * select(LN2 * log2(max(1 + z, 1e-37)), series, small);
}

// (exp(x) − 1)/x, which is 1 at x = 0.
fn expm1Over(x: f32) -> f32 {
  if abs(x) < 0.35 {
    return 1 + x * (1.0 / 2 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040))))));
  }
  return (exp(x) - 1) / x;
}

// 1 + exp(2x), capped so that the product of two is finite.
fn onePlusOdds(x: f32) -> f32 {
  return 1 + exp2(min(2 * LOG2E * x, 60));
}

// Faster than the built-in, with an absolute error near 1e-7.
fn quickTanh(x: f32) -> f32 {
  return 1 - 2 / onePlusOdds(x);
}

// Keeps its relative accuracy near zero.
fn fineTanh(x: f32) -> f32 {
  let size = min(abs(x), 10);
  let half = size * expm1Over(2 * size);
  return sign(x) * min(half / (half + 1), 1);
}

fn logCosh(x: f32) -> f32 {
  let size = abs(x);
  if size > 10 {
    return size - LN2;
  }
  let grown = size * expm1Over(size);
  let excess = grown * grown / (2 + 2 * grown);
  return excess * log1pOver(excess);
}
