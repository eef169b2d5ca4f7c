// Algorithm B: the mean-field Callen identity (Eq. 9), iterated on all spins at once without damping,
// as the paper runs it. Twin of src/methods/callen.ts.

import constants::N;
import package::methods::mean_field::{OUTSIDE, bestField, bracket, enterSupport, eta, m, randomStart};
import package::common::elementary::quickTanh;

const STEPS = 90u;

fn run(index: u32) -> f32 {
  m = randomStart(index, 0.1);
  enterSupport();
  for (var step = 0u; step < STEPS; step++) {
    let whole = bracket();
    for (var i = 0u; i < N; i++) {
      m[i] = quickTanh(bestField(i, whole));
    }
  }
  eta = m;
  return select(OUTSIDE, 0, bracket() > 0);
}
