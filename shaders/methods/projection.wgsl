// The α-projection by coordinate descent: each update is the exact minimiser of G for one spin, so there
// is no step size. Twin of src/methods/projection.ts.

import constants::N;
import package::methods::mean_field::{
  bestField, bracket, coupling, divergence, enterSupport, escortMean, f, m, problem, randomStart, u
};

const MAX_SWEEPS = 500u;
const AT_REST = 1e-6;

fn run(index: u32) -> f32 {
  m = randomStart(index, f32(index > 0));
  enterSupport();
  // Near α = −1, m is a small multiple t of u, and so are its moves.
  let rest = AT_REST * min(abs(problem.t), 1);
  for (var sweep = 0u; sweep < MAX_SWEEPS; sweep++) {
    var whole = bracket();
    var moved = 0.0;
    for (var i = 0u; i < N; i++) {
      u[i] = bestField(i, whole);
      let next = escortMean(u[i]);
      let change = next - m[i];
      m[i] = next;
      whole += problem.r * change * f[i];
      // The next sweep recomputes the fields, so only the spins still to come need this change.
      for (var j = 0u; j < N; j++) {
        if j > i {
          f[j] += change * coupling(j, i);
        }
      }
      moved = max(moved, abs(change));
    }
    if moved <= rest {
      break;
    }
  }
  return divergence();
}
