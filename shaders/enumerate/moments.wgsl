// What a thread of a weighted pass adds up, and how a part's record is written. No running sum has more than 64
// terms, which keeps float32 accurate.

import constants::{COLUMN_BITS, PAIR_QUADS, RECORD, STEP_BITS};
import package::enumerate::shape::{Seat, COLUMNS, MOMENT_QUADS, OWN_BITS, TILE_BITS, pairIndex, recordOf, tileState};
import package::common::buffers::partials;
import package::common::energy::spin;
import package::common::reduce::{ADD, ADD_AND_MAX, reduce};

// Σ w·x_i and Σ w·x_i·x_j over a tile's own spins. Each has a spare entry, since an array cannot be empty.
alias TileMoments = array<f32, TILE_BITS + 1>;
alias TilePairs = array<f32, TILE_BITS * (TILE_BITS + 1) / 2 - TILE_BITS + 1>;

struct Sums {
  // See `totalsOf`.
  totals: vec4f,
  moments: array<f32, OWN_BITS + 1>,
  @if(MAGNETIC) magnetisation: vec4f,
  @if(PAIRED) pairs: array<f32, OWN_BITS * (OWN_BITS + 1) / 2 - OWN_BITS + 1>,
}

// Adds a row's weights to the pairs within its tile.
fn addRowPairs(pairs: ptr<function, TilePairs>, row: u32, weights: array<f32, COLUMNS>) {
  // The Walsh–Hadamard transform. Once it is unrolled, the entries that nothing reads cost nothing.
  var sums = weights;
  for (var i = 0u; i < COLUMN_BITS; i++) {
    for (var up = 0u; up < COLUMNS; up++) {
      if (up & (1u << i)) != 0 {
        let down = sums[up ^ (1u << i)];
        sums[up ^ (1u << i)] += sums[up];
        sums[up] -= down;
      }
    }
  }
  for (var i = 0u; i < TILE_BITS; i++) {
    for (var j = 0u; j < TILE_BITS; j++) {
      if j < i {
        let both = (1u << i) | (1u << j);
        let negative = (countOneBits((both >> COLUMN_BITS) & ~row) & 1) == 1;
        pairs[pairIndex(i, j)] += select(1.0, -1.0, negative) * sums[both % COLUMNS];
      }
    }
  }
}

// A row's Σ w·|M|, Σ w·M² and Σ w·M⁴, where its first column has M = `least`.
fn rowMagnetisation(least: f32, weights: array<f32, COLUMNS>) -> vec4f {
  var levels = array<f32, COLUMN_BITS + 1>();
  for (var column = 0u; column < COLUMNS; column++) {
    levels[countOneBits(column)] += weights[column];
  }
  var sums = vec4f();
  for (var up = 0u; up <= COLUMN_BITS; up++) {
    let size = abs(least + 2 * f32(up));
    let square = size * size;
    sums += levels[up] * vec4f(size, square, square * square, 0);
  }
  return sums;
}

@if(PAIRED)
fn addTilePairs(sums: ptr<function, Sums>, pairs: ptr<function, TilePairs>) {
  for (var k = 0u; k < pairIndex(TILE_BITS, 0); k++) {
    sums.pairs[k] += pairs[k];
  }
}

fn addTile(sums: ptr<function, Sums>, step: u32, totals: vec4f, ofTile: TileMoments) {
  var moments: array<f32, OWN_BITS + 1>;
  for (var i = 0u; i < TILE_BITS; i++) {
    moments[i] = ofTile[i];
  }
  for (var i = 0u; i < STEP_BITS; i++) {
    moments[TILE_BITS + i] = spin(step, i) * totals.x;
    @if(PAIRED) for (var j = 0u; j < OWN_BITS; j++) {
      if j < TILE_BITS + i {
        sums.pairs[pairIndex(TILE_BITS + i, j)] += spin(step, i) * moments[j];
      }
    }
  }
  sums.totals += totals;
  for (var i = 0u; i < OWN_BITS; i++) {
    sums.moments[i] += moments[i];
  }
}

// A thread's Σ w·x_i, for any spin.
fn momentOf(seat: Seat, sums: ptr<function, Sums>, i: u32) -> f32 {
  return select(spin(tileState(seat, 0), i) * sums.totals.x, sums.moments[min(i, OWN_BITS)], i < OWN_BITS);
}

// Only the pairs of spins that vary within the part: the host derives the rest.
@if(PAIRED)
fn writePairs(seat: Seat, sums: ptr<function, Sums>, first: u32) {
  var i = 1u;
  var j = 0u;
  for (var quad = 0u; quad < PAIR_QUADS; quad++) {
    var pairs = vec4f();
    for (var k = 0u; k < 4; k++) {
      if i < OWN_BITS {
        pairs[k] = sums.pairs[pairIndex(i, j)];
      } else {
        pairs[k] = spin(tileState(seat, 0), i) * momentOf(seat, sums, j);
      }
      j = (j + 1) % i;
      i += u32(j == 0);
    }
    write(seat, first + quad, pairs, ADD);
  }
}

fn write(seat: Seat, quad: u32, value: vec4f, how: u32) {
  let combined = reduce(seat.thread, value, how);
  if seat.lane == 0 && !seat.spare {
    partials[recordOf(seat.model, seat.part) + quad] = combined;
  }
}

fn writeRecord(seat: Seat, sums: ptr<function, Sums>, extremes: vec2f) {
  write(seat, 0, vec4f(sums.totals.xy, extremes), ADD_AND_MAX);
  for (var quad = 0u; quad < MOMENT_QUADS; quad++) {
    var moments = vec4f();
    for (var k = 0u; k < 4; k++) {
      moments[k] = momentOf(seat, sums, 4 * quad + k);
    }
    write(seat, 1 + quad, moments, ADD);
  }
  @if(PAIRED) writePairs(seat, sums, 1 + MOMENT_QUADS);
  @if(MAGNETIC) write(seat, 1 + MOMENT_QUADS + PAIR_QUADS, sums.magnetisation, ADD);
  @if(THERMAL) write(seat, RECORD - 1, sums.totals, ADD);
}
