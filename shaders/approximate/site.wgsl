// The mean-field formulas for one spin, whose mean is m and whose local field is f = h + Jm.
// Twin of src/methods/approximate/spins/mean-field.ts.

import package::common::buffers::Problem;
import package::common::elementary::{LN2, expm1Over, fineTanh, log1pOver, logCosh, onePlusOdds};
import package::common::energy::HUGE;

// The score of a run that ends outside the support.
const OUTSIDE = HUGE;

// The field u of a spin whose other value is cut off.
const PINNED = 1e30;

// Of the starts of Algorithms A and B.
const SMALL_START = 0.1;

var<private> problem: Problem;

// How far a projection's means may still move. Near α = −1, m is a small multiple t of u, and so are its moves.
fn atRest() -> f32 {
  return 1e-6 * min(abs(problem.t), 1);
}

// The u that gives a spin the odds (B₊/B₋)^(1/r), where B± are the brackets with it held at ±1.
fn bestField(f: f32, m: f32, whole: f32) -> f32 {
  let push = problem.r * f;
  let rest = whole - push * m;
  let ratio = abs(f) / (rest - problem.r * abs(f));
  return sign(f) * select(PINNED, ratio * log1pOver(2 * problem.r * ratio), abs(push) < rest);
}

// tanh(t·u), except that a cut-off value has no weight even where t ≤ 0.
fn escortMean(field: f32) -> f32 {
  return select(fineTanh(problem.t * field), sign(field), abs(field) == PINNED);
}

// (log cosh tu − t·log cosh u)/r for u ≥ 0, without cancellation near r = 0 or at large u.
fn entropyTerm(size: f32) -> f32 {
  let r = problem.r;
  let t = problem.t;
  if size == PINNED || min(t, 1) * size > 10 {
    return -LN2;
  }
  if abs(r) >= 0.25 {
    return (logCosh(t * size) - t * logCosh(size)) / r;
  }
  let odds = exp(-2 * size);
  let likely = odds * log1pOver(odds);
  let unlikely = 2 * size + likely;
  let excess = (likely * expm1Over(r * likely) + odds * unlikely * expm1Over(r * unlikely)) / (1 + odds);
  return excess * log1pOver(r * excess) - LN2;
}

// The paper's G up to a constant, from E(m) and the sum of the entropy terms.
fn scoreOf(energy: f32, entropy: f32) -> f32 {
  let whole = problem.base + problem.r * energy;
  if whole <= 0 {
    return OUTSIDE;
  }
  if problem.base > 0 {
    let gain = energy / problem.base;
    return -(gain * log1pOver(problem.r * gain) + entropy) / problem.t;
  }
  return -(log(whole) / problem.r + entropy) / problem.t;
}

// m = tanh(t·u) and the entropy's part of the gradient, (tanh u − m)/r. Special functions are the scarce
// resource here, so the two hyperbolic tangents share one reciprocal.
fn meanAndPull(field: f32) -> vec2f {
  let p = onePlusOdds(problem.t * field);
  let q = onePlusOdds(field);
  let inverse = 2 / (p * q);
  let mean = 1 - q * inverse;
  var pull = (q - p) * inverse * (1 / problem.r);
  @if(NEAR_BOLTZMANN) {
    // The difference cancels, but it equals (1 − m·tanh u)·tanh(r·u)/r.
    let x2 = problem.r * field * problem.r * field;
    let series = 1 - x2 * (1.0 / 3 - x2 * (2.0 / 15 - x2 * (17.0 / 315)));
    pull = select(pull, (1 - mean * (1 - p * inverse)) * field * series, x2 < 0.0625);
  }
  return vec2f(mean, pull);
}

// G does not exist outside the support, so a gradient step from there goes halfway to the best state.
fn retreat(field: f32, best: f32) -> f32 {
  return field / 2 + 2 * best / max(problem.t, 0.01);
}
