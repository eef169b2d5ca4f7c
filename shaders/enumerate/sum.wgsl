// The weighted pass: Σ w, Σ w·d and Σ w·x_i for each part. Twin of src/devices/cpu/sum-block.ts.
//
// With GUESSED, the host has measured energies from the weight's origin and supplied the extremes that a
// search found, and this pass also reports any state beyond them. Otherwise extremes.wgsl has found them,
// and the origin is the highest energy.

import constants::{N, COLUMN_BITS, ROW_BITS, STEP_BITS, THREADS};
import package::enumerate::reduce::{ADD, ADD_AND_MAX, reduce};
import package::enumerate::shape::{Seat, COLUMNS, RECORD, ROWS, STEPS, TILE_BITS, recordOf, seatOf, tileState};
import package::enumerate::tile::{Tile, fillInner, loadTile, rowEnergy, rowExtremes, stateEnergy};
import package::common::buffers::{Weighting, partials, term, weightings};
import package::common::energy::{spin, toFloat};
import package::common::weight::weight;

// The spins that vary within a thread.
const OWN_BITS = TILE_BITS + STEP_BITS;

// No running sum has more than 64 terms, which keeps float32 accurate.
struct Sums {
  // Σ w and Σ w·d.
  totals: vec2f,
  moments: array<f32, OWN_BITS + 1>,
}

fn addTile(seat: Seat, tile: ptr<function, Tile>, w: Weighting, step: u32, sums: ptr<function, Sums>) {
  var columnSums: array<f32, COLUMNS>;
  var rowMoments: array<f32, ROW_BITS + 1>;
  var totals = vec2f();
  for (var row = 0u; row < ROWS; row++) {
    let ofRow = rowEnergy(tile, row);
    var rowTotals = vec2f();
    for (var column = 0u; column < COLUMNS; column++) {
      var d = stateEnergy(seat, tile, row, column, ofRow);
      @if(!GUESSED) d -= w.high;
      let value = weight(w, d);
      columnSums[column] += value;
      rowTotals += vec2f(value, value * d);
    }
    totals += rowTotals;
    for (var i = 0u; i < ROW_BITS; i++) {
      rowMoments[i] += spin(row, i) * rowTotals.x;
    }
  }

  sums.totals += totals;
  for (var i = 0u; i < COLUMN_BITS; i++) {
    var moment = 0.0;
    for (var column = 0u; column < COLUMNS; column++) {
      moment += spin(column, i) * columnSums[column];
    }
    sums.moments[i] += moment;
  }
  for (var i = 0u; i < ROW_BITS; i++) {
    sums.moments[COLUMN_BITS + i] += rowMoments[i];
  }
  for (var i = 0u; i < STEP_BITS; i++) {
    sums.moments[TILE_BITS + i] += spin(step, i) * totals.x;
  }
}

// A bound on the entries of `inner`.
fn innerReach(model: u32) -> f32 {
  var reach = 0.0;
  for (var i = 0u; i < TILE_BITS; i++) {
    for (var j = 0u; j <= i; j++) {
      reach += abs(toFloat(term(model, i, j)));
    }
  }
  return reach;
}

// Few tiles can hold an extreme state, so a bound keeps the comparisons out of the hot loop.
fn widen(extremes: vec2f, seat: Seat, tile: ptr<function, Tile>, ofInner: f32) -> vec2f {
  var reach = ofInner;
  for (var j = 0u; j < TILE_BITS; j++) {
    reach += abs(toFloat(tile.fields[j]));
  }
  var widened = extremes;
  if any(vec2f(-1, 1) * toFloat(tile.outer) + 1.0001 * reach > extremes) {
    for (var row = 0u; row < ROWS; row++) {
      widened = max(widened, rowExtremes(seat, tile, row));
    }
  }
  return widened;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let seat = seatOf(workgroup.x, thread);
  let w = weightings[seat.model];
  fillInner(seat);

  var sums: Sums;
  var extremes = vec2f(-w.low, w.high);
  @if(GUESSED) let reach = innerReach(seat.model);
  for (var step = 0u; step < STEPS; step++) {
    var tile = loadTile(seat.model, tileState(seat, step));
    @if(GUESSED) extremes = widen(extremes, seat, &tile, reach);
    addTile(seat, &tile, w, step, &sums);
  }

  let record = recordOf(seat.model, seat.part);
  let writes = seat.lane == 0 && !seat.spare;
  let head = reduce(seat, vec4f(sums.totals, extremes), ADD_AND_MAX);
  if writes {
    partials[record] = head;
  }
  for (var quad = 0u; quad + 1 < RECORD; quad++) {
    var moments = vec4f();
    for (var k = 0u; k < 4; k++) {
      let i = 4 * quad + k;
      moments[k] = select(spin(tileState(seat, 0), i) * sums.totals.x, sums.moments[min(i, OWN_BITS)], i < OWN_BITS);
    }
    moments = reduce(seat, moments, ADD);
    if writes {
      partials[record + 1 + quad] = moments;
    }
  }
}
