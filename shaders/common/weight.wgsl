// The weight function on the GPU. Twin of src/models/weight.ts.
//
// A state's weight relative to the likeliest state's is (intercept + r·slope·d)₊^(1/r), for an energy d
// measured from some origin. Near α = 1 the origin is the likeliest state, and the intercept 1.

import package::common::buffers::Weighting;
import package::common::elementary::{LOG2E, log1pOver};

@if(BOLTZMANN)
fn weight(w: Weighting, d: f32) -> f32 {
  return exp2(LOG2E * w.slope * d);
}

// Past the cut-off the exponent is so negative that the weight underflows to zero.
@if(NEAR_BOLTZMANN && !BOLTZMANN)
fn weight(w: Weighting, d: f32) -> f32 {
  let x = w.slope * d;
  let z = max(w.r * x, -1);
  return exp2(LOG2E * x * log1pOver(z));
}

@if(!NEAR_BOLTZMANN)
fn weight(w: Weighting, d: f32) -> f32 {
  let ratio = fma(w.r * w.slope, d, w.intercept);
  let power = exp2(1 / w.r * log2(ratio));
  @if(CUT_OFF) return select(0, power, ratio > 0);
  @if(!CUT_OFF) return power;
}
