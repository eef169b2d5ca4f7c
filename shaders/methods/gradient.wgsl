// Algorithm A: gradient descent on G (Eq. 8), as the paper runs it. Twin of src/methods/gradient.ts.

import constants::N;
import package::methods::mean_field::{Vector, bracket, divergence, f, m, problem, randomStart, u};
import package::common::elementary::onePlusOdds;
import package::common::energy::spin;

const STEP_SIZES = vec3f(1, 6, 11);
const STEPS = 30u;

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

fn run(index: u32) -> f32 {
  let stepSize = STEP_SIZES[index % 3];
  u = randomStart(index, 0.1);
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
      // G does not exist outside the support, so this step goes halfway to the best state.
      for (var i = 0u; i < N; i++) {
        u[i] = u[i] / 2 + 2 * spin(problem.best, i) / max(problem.t, 0.01);
      }
    }
  }
  return divergence();
}
