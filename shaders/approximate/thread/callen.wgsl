// Algorithm B: the mean-field Callen identity (Eq. 9), iterated on all spins at once without damping,
// as the paper runs it. Twin of src/methods/approximate/spins/callen.ts.

import constants::{N, STEPS};
import package::approximate::site::{OUTSIDE, SMALL_START, bestField};
import package::approximate::thread::mean_field::{bracket, enterSupport, eta, f, m, randomStart, u};
import package::common::elementary::quickTanh;

fn run(index: u32) -> f32 {
  m = randomStart(index, SMALL_START);
  enterSupport();
  for (var step = 0u; step < STEPS; step++) {
    let whole = bracket();
    for (var i = 0u; i < N; i++) {
      u[i] = bestField(f[i], m[i], whole);
      m[i] = quickTanh(u[i]);
    }
  }
  eta = m;
  return select(OUTSIDE, 0, bracket() > 0);
}
