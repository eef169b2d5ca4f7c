// The first pass of a sweep: each part's lowest and highest energy, and the row that holds the highest.

import constants::{COLUMN_BITS, THREADS};
import package::common::reduce::{LOCATE_MAX, reduce};
import package::enumerate::outer::{loadOuter, loadSeat};
import package::enumerate::shape::{ROWS, STEPS, recordOf, seatOf, tileState};
import package::enumerate::tile::{fillInner, loadTile, rowExtremes};
import package::common::buffers::partials;
import package::common::energy::HUGE;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let seat = seatOf(workgroup.x, thread);
  let ofSeat = loadSeat(seat);
  fillInner(seat);

  var extremes = vec2f(-HUGE);
  var bestRow = 0u;
  for (var step = 0u; step < STEPS; step++) {
    let state = tileState(seat, step);
    var tile = loadTile(loadOuter(ofSeat, step));
    for (var row = 0u; row < ROWS; row++) {
      let found = rowExtremes(seat, &tile, row);
      bestRow = select(bestRow, state | (row << COLUMN_BITS), found.y > extremes.y);
      extremes = max(extremes, found);
    }
  }

  // The row's first state travels in two halves, each exact as a float.
  let record = reduce(thread, vec4f(f32(bestRow >> 16), f32(bestRow & 0xffff), extremes), LOCATE_MAX);
  if seat.lane == 0 && !seat.spare {
    partials[recordOf(seat.model, seat.part)] = record;
  }
}
