// The weighted pass at α = 1, with no exponential for each state. Twin of src/devices/cpu/multiply.ts.
//
// A state's weight is an inner, a column and a row factor multiplied together, so the sums are matrix products: one
// for the columns, one for the rows and one for the mean energy. A thread takes four tiles at once, one in each lane of
// a vec4, so that they share every read of the inner table. They differ in the first two spins of the step.
//
// A tile is measured from the state that its fields favour, whose energy is found exactly. What is left for
// float32 is small wherever the weight is not.

import constants::{COLUMN_BITS, ROW_BITS, THREADS};
import package::enumerate::moments::{Sums, TileMoments, TilePairs, addRowPairs, addTile, addTilePairs, writeRecord};
import package::enumerate::outer::{Outer, loadOuter, loadSeat};
import package::enumerate::shape::{COLUMNS, ROWS, STEPS, TILE_BITS, seatOf};
import package::enumerate::tile::innerReach;
import package::common::buffers::{term, weightings};
import package::common::elementary::LOG2E;
import package::common::energy::{Energy, spin, timesSpin, toFloat};

// For each state of a tile: the energy of the couplings within it, its weight, and their product.
var<workgroup> innerEnergies: array<array<f32, COLUMNS>, ROWS>;
var<workgroup> inner: array<array<vec2f, COLUMNS>, ROWS>;

struct Tiles {
  fields: array<vec4f, TILE_BITS>,
  // The highest and the lowest energy, leaving out the couplings within the tile.
  top: vec4f,
  bottom: vec4f,
}

fn fillInner(model: u32, thread: u32, slope: f32) {
  for (var state = thread; state < ROWS * COLUMNS; state += THREADS) {
    var sum = Energy();
    for (var i = 1u; i < TILE_BITS; i++) {
      for (var j = 0u; j < i; j++) {
        sum += timesSpin(timesSpin(term(model, i, j), state, j), state, i);
      }
    }
    let energy = toFloat(sum);
    innerEnergies[state / COLUMNS][state % COLUMNS] = energy;
    inner[state / COLUMNS][state % COLUMNS] = exp2(LOG2E * slope * energy) * vec2f(1, energy);
  }
  workgroupBarrier();
}

fn loadTiles(model: u32, outer: Outer) -> Tiles {
  const A = TILE_BITS;
  const B = TILE_BITS + 1;
  var tiles: Tiles;
  for (var k = 0u; k < 4; k++) {
    let onB = outer.fields[B] + timesSpin(term(model, B, A), k, 0);
    let energy = outer.energy + timesSpin(outer.fields[A], k, 0) + timesSpin(onB, k, 1);
    var reach = Energy();
    for (var j = 0u; j < TILE_BITS; j++) {
      let field = outer.fields[j] + timesSpin(term(model, A, j), k, 0) + timesSpin(term(model, B, j), k, 1);
      tiles.fields[j][k] = toFloat(field);
      reach += timesSpin(field, u32(tiles.fields[j][k] > 0), 0);
    }
    tiles.top[k] = toFloat(energy + reach);
    tiles.bottom[k] = toFloat(energy - reach);
  }
  return tiles;
}

// What `count` spins lose against their fields by taking the bits of `state`: zero or less.
fn loss(tiles: ptr<function, Tiles>, first: u32, count: u32, state: u32) -> vec4f {
  var sum = vec4f();
  for (var j = 0u; j < count; j++) {
    sum += min(2 * spin(state, j) * tiles.fields[first + j], vec4f());
  }
  return sum;
}

fn largest(v: vec4f) -> f32 {
  return max(max(v.x, v.y), max(v.z, v.w));
}

// Minus the tiles' lowest energy, and their highest.
fn extremesOf(tiles: ptr<function, Tiles>) -> vec2f {
  var low = tiles.top + innerEnergies[0][0] + loss(tiles, 0, TILE_BITS, 0);
  var high = low;
  for (var row = 0u; row < ROWS; row++) {
    let ofRow = tiles.top + loss(tiles, COLUMN_BITS, ROW_BITS, row);
    for (var column = 0u; column < COLUMNS; column++) {
      let energy = ofRow + loss(tiles, 0, COLUMN_BITS, column) + innerEnergies[row][column];
      low = min(low, energy);
      high = max(high, energy);
    }
  }
  return vec2f(largest(-low), largest(high));
}

fn multiplyTiles(tiles: ptr<function, Tiles>, slope: f32, step: u32, sums: ptr<function, Sums>) {
  let rate = LOG2E * slope;
  var columnFactors: array<vec4f, COLUMNS>;
  for (var column = 0u; column < COLUMNS; column++) {
    columnFactors[column] = exp2(rate * loss(tiles, 0, COLUMN_BITS, column));
  }

  var columnSums: array<vec4f, COLUMNS>;
  var moments: array<vec4f, TILE_BITS>;
  @if(PAIRED) var pairs: TilePairs;
  var total = vec4f();
  var energy = vec4f();
  // Rows go in fours, so that most of the work on their spins is done once for the four.
  for (var group = 0u; group < ROWS / 4; group++) {
    let ofGroup = tiles.top + loss(tiles, COLUMN_BITS + 2, ROW_BITS - 2, group);
    var groupTotal = vec4f();
    for (var k = 0u; k < 4; k++) {
      let factor = exp2(rate * (ofGroup + loss(tiles, COLUMN_BITS, 2, k)));
      var rowSum = vec4f();
      var rowEnergy = vec4f();
      @if(PAIRED) var weights = array<f32, COLUMNS>();
      for (var column = 0u; column < COLUMNS; column++) {
        let ofInner = inner[4 * group + k][column];
        columnSums[column] += ofInner.x * factor;
        rowSum += ofInner.x * columnFactors[column];
        rowEnergy += ofInner.y * columnFactors[column];
        @if(PAIRED) weights[column] = ofInner.x * dot(factor, columnFactors[column]);
      }
      @if(PAIRED) addRowPairs(&pairs, 4 * group + k, weights);
      rowSum *= factor;
      energy += rowEnergy * factor;
      groupTotal += rowSum;
      moments[COLUMN_BITS] += spin(k, 0) * rowSum;
      moments[COLUMN_BITS + 1] += spin(k, 1) * rowSum;
    }
    total += groupTotal;
    for (var i = 0u; i < ROW_BITS - 2; i++) {
      moments[COLUMN_BITS + 2 + i] += spin(group, i) * groupTotal;
    }
  }

  for (var column = 0u; column < COLUMNS; column++) {
    for (var i = 0u; i < COLUMN_BITS; i++) {
      moments[i] += spin(column, i) * (columnSums[column] * columnFactors[column]);
    }
  }
  energy += tiles.top * total;
  for (var j = 0u; j < TILE_BITS; j++) {
    energy += tiles.fields[j] * moments[j] - abs(tiles.fields[j]) * total;
  }
  for (var k = 0u; k < 4; k++) {
    var ofTile = TileMoments();
    for (var j = 0u; j < TILE_BITS; j++) {
      ofTile[j] = moments[j][k];
    }
    addTile(sums, step + k, vec4f(total[k], energy[k], 0, 0), ofTile);
  }
  @if(PAIRED) addTilePairs(sums, &pairs);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let seat = seatOf(workgroup.x, thread);
  let w = weightings[seat.model];
  let ofSeat = loadSeat(seat);
  fillInner(seat.model, thread, w.slope);
  let reach = 1.0001 * innerReach(seat.model);

  var sums: Sums;
  var extremes = vec2f(-w.low, w.high);
  for (var step = 0u; step < STEPS; step += 4) {
    var tiles = loadTiles(seat.model, loadOuter(ofSeat, step));
    let bounds = vec2f(largest(-tiles.bottom), largest(tiles.top)) + reach;
    if any(bounds > extremes) {
      extremes = max(extremes, extremesOf(&tiles));
    }
    if bounds.y >= w.least {
      multiplyTiles(&tiles, w.slope, step, &sums);
    }
  }
  writeRecord(seat, &sums, extremes);
}
