// Algorithm A: gradient descent on G (Eq. 8), as the paper runs it.
// Twin of src/methods/approximate/spins/gradient.ts.

import constants::{N, STEPS, STEP_SIZES, STEP_SIZE_COUNT};
import package::approximate::site::{SMALL_START, meanAndPull, problem, retreat};
import package::approximate::thread::mean_field::{Vector, bracket, divergence, f, m, randomStart, u};
import package::common::energy::spin;

fn run(index: u32) -> f32 {
  let stepSize = STEP_SIZES[index % STEP_SIZE_COUNT];
  u = randomStart(index, SMALL_START);
  for (var step = 0u; step < STEPS; step++) {
    var pulls = Vector();
    for (var i = 0u; i < N; i++) {
      let both = meanAndPull(u[i]);
      m[i] = both.x;
      pulls[i] = both.y;
    }
    let whole = bracket();
    if whole > 0 {
      let overBracket = 1 / whole;
      for (var i = 0u; i < N; i++) {
        u[i] -= stepSize * (pulls[i] - (1 - m[i] * m[i]) * f[i] * overBracket);
      }
    } else {
      for (var i = 0u; i < N; i++) {
        u[i] = retreat(u[i], spin(problem.best, i));
      }
    }
  }
  return divergence();
}
