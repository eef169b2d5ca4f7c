// From each sample's extremes, works out its weight function and its problem for the approximations.

import constants::{COLUMN_BITS, NEEDS_BEST, THREADS};
import package::common::reduce::{LOCATE_MAX, combine};
import package::enumerate::shape::{COLUMNS, PARTS, recordOf};
import package::common::buffers::{batch, partials, term};
import package::common::energy::{HUGE, spin};
import package::sweep::peak::{peakOf, pose};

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
  var best = (u32(found.x) << 16) | u32(found.y);
  // The mean-field methods look at it only after leaving the support.
  if NEEDS_BEST || peakOf(low, found.w).base + batch.r * low <= 0 {
    best = bestInRow(model, best);
  }
  pose(model, low, found.w, best);
}
