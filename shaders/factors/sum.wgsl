// The weighted pass over a factor model. Twin of src/devices/cpu/sum-parts.ts.
//
// A part's record holds its totals, minus its lowest energy and its highest, and then Σ w for each column, row, step and lane.

import constants::{AXIS, COLUMNS, THREADS};
import package::common::buffers::{partialFloats, tiling, weightings};
import package::common::energy::{HUGE, toFloat};
import package::common::reduce::{ADD, ADD_AND_MAX, reduce};
import package::common::weight::{totalsOf, weight};
import package::factors::tile::{isAllowed, loadRow, loadTile};

const HEAD = 6u;

fn write(lane: u32, first: u32, count: u32, values: vec4f) {
  for (var k = 0u; k < min(count, 4); k++) {
    if lane == 0 {
      partialFloats[first + k] = values[k];
    }
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  let w = weightings[0];
  let sizes = tiling.sizes;
  var totals = vec4f();
  var extremes = vec2f(-HUGE);
  // By column, by row and by step. None has more than AXIS terms, which keeps float32 accurate.
  var sums: array<array<f32, AXIS>, 3>;

  for (var step = 0u; step < select(0, sizes.z, lane < sizes.w); step++) {
    var tile = loadTile(workgroup.x, step, lane);
    var columnSums = array<f32, COLUMNS>();
    var tileTotals = vec4f();
    for (var row = 0u; row < sizes.y; row++) {
      let energies = loadRow(&tile, row);
      var rowTotals = vec4f();
      for (var column = 0u; column < COLUMNS; column++) {
        let allowed = isAllowed(energies[column]);
        let d = select(0, toFloat(energies[column]), allowed);
        extremes = select(extremes, max(extremes, vec2f(-d, d)), allowed);
        @if(WEIGHTED) {
          let value = select(0, weight(w, d), allowed);
          columnSums[column] += value;
          rowTotals += totalsOf(value, d);
        }
      }
      sums[1][row] += rowTotals.x;
      tileTotals += rowTotals;
    }
    for (var column = 0u; column < COLUMNS; column++) {
      sums[0][column] += columnSums[column];
    }
    sums[2][step] = tileTotals.x;
    totals += tileTotals;
  }

  var at = workgroup.x * (HEAD + sizes.x + sizes.y + sizes.z + sizes.w);
  write(lane, at, 4, reduce(lane, totals, ADD));
  write(lane, at + 4, 2, reduce(lane, extremes.xyxy, ADD_AND_MAX).zwzw);
  at += HEAD;
  for (var axis = 0u; axis < 3; axis++) {
    for (var k = 0u; k < sizes[axis]; k += 4) {
      let four = vec4f(sums[axis][k], sums[axis][k + 1], sums[axis][k + 2], sums[axis][k + 3]);
      write(lane, at + k, sizes[axis] - k, reduce(lane, four, ADD));
    }
    at += sizes[axis];
  }
  if lane < sizes.w {
    partialFloats[at + lane] = totals.x;
  }
}
