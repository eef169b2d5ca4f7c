// From each sample's extremes, works out its weight function and its problem for the approximations.

import constants::{COLUMN_BITS, NUDGE, THREADS};
import package::common::reduce::{LOCATE_MAX, combine};
import package::enumerate::shape::{COLUMNS, PARTS, recordOf};
import package::common::buffers::{Problem, Weighting, batch, partials, problemsOut, term, weightingsOut};
import package::common::energy::{HUGE, spin};
import package::common::random::sampleOf;
import package::sweep::peak::peakOf;

// The highest state in the row that starts at `first`. Only the terms of the column's spins differ.
fn bestInRow(model: u32, first: u32) -> u32 {
  var best = first;
  var highest = -HUGE;
  for (var state = first; state - first < COLUMNS; state++) {
    var energy = 0.0;
    for (var j = 0u; j < COLUMN_BITS; j++) {
      var field = term(model, j, j);
      for (var i = j + 1; i < batch.n; i++) {
        field += spin(state, i) * term(model, i, j);
      }
      energy += spin(state, j) * field;
    }
    best = select(best, state, energy > highest);
    highest = max(highest, energy);
  }
  return best;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let model = id.x;
  if model >= batch.count {
    return;
  }
  var found = partials[recordOf(model, 0)];
  for (var part = 1u; part < PARTS; part++) {
    found = combine(found, partials[recordOf(model, part)], LOCATE_MAX);
  }
  let low = -found.z;
  let high = found.w;
  let peak = peakOf(low, high);
  weightingsOut[model] = Weighting(batch.r, select(0, 1 / peak.bracket, peak.bracket > 0), 1, low, high, -HUGE);

  var best = (u32(found.x) << 16) | u32(found.y);
  // The approximations look at it only after leaving the support.
  if peak.base + batch.r * low <= 0 {
    best = bestInRow(model, best);
  }
  let nudged = select(vec2f(batch.r, batch.t), vec2f(NUDGE), vec2f(batch.r, batch.t) == vec2f());
  problemsOut[model] = Problem(nudged.x, nudged.y, peak.base, best, sampleOf(model));
}
