// Belief propagation on tables, with one thread for a model. Twin of src/methods/approximate/factors/bp.ts.
//
// The first N values are the beliefs, and the messages follow. The record's second totals are β, the energy of an average
// state, the variance of the energy, and a bound on what a variable's state can gain.

import constants::{N, VARIABLES, FACTORS, MESSAGES, STEPS, FLAT_STEPS};
import package::approximate::site::problem;
import package::approximate::tables::graph::{
  INCIDENCE_STARTS, MESSAGE_STARTS, SLOT_STARTS, SLOT_VARIABLES, STRIDES, TABLE_STARTS,
  isAllowed, item, own, span, stateAt, statesOf, tableEntry, valueAt
};
import package::approximate::tables::product::{GAIN, LOG, normalise};
import package::approximate::temperature::{SETTLED, adjusted, firstBeta};
import package::approximate::walk::mean_field::loadProblem;
import package::approximate::walk::walker::{WALK, me};
import package::common::buffers::{notes, values};

const ROUNDS = 1 + FLAT_STEPS + STEPS;
const CLOSING = ROUNDS;

var<private> beta: f32;
// A forbidden entry gets a finite logarithm, which can be taken out of a belief again.
var<private> barred: f32;

fn kindOf(round: u32) -> u32 {
  return WALK;
}

fn begin(round: u32) {
  loadProblem();
  problem.base += problem.r * me.totals[1].y;
  if round == 1 + FLAT_STEPS {
    me.totals[1].x = firstBeta(me.totals[1].z);
  }
  beta = me.totals[1].x;
  barred = -300 - 4 * beta * me.totals[1].w;
}

fn start() {
  for (var k = 0u; k < N + MESSAGES; k++) {
    values[own(k)] = 0;
  }
  var largest = 0.0;
  for (var factor = 0u; factor < FACTORS; factor++) {
    let entries = span(TABLE_STARTS, factor);
    for (var index = entries.x; index < entries.y; index++) {
      let energy = select(0, tableEntry(index), isAllowed(tableEntry(index)));
      me.totals[1].z += energy * energy / f32(entries.y - entries.x);
      largest = max(largest, abs(energy));
    }
  }
  for (var i = 0u; i < VARIABLES; i++) {
    me.totals[1].w = max(me.totals[1].w, 2 * largest * f32(item(INCIDENCE_STARTS, i + 1) - item(INCIDENCE_STARTS, i)));
  }
}

fn messageAt(slot: u32, state: u32) -> u32 {
  return own(N + item(MESSAGE_STARTS, slot) + state);
}

// The log of a factor's belief in an entry, without what one slot's variable says.
fn logBelief(factor: u32, offset: u32, skipped: u32) -> f32 {
  let energy = tableEntry(item(TABLE_STARTS, factor) + offset);
  var sum = select(barred, beta * energy, isAllowed(energy));
  for (var slot = item(SLOT_STARTS, factor); slot < item(SLOT_STARTS, factor + 1); slot++) {
    sum += select(values[own(valueAt(slot, offset))] - values[messageAt(slot, stateAt(slot, offset))], 0, slot == skipped);
  }
  return sum;
}

// A running sum of exponentials: its largest exponent, and beside that the sums of the weights and of the weighted terms.
fn including(sums: vec3f, exponent: f32, term: f32) -> vec3f {
  let largest = max(sums.x, exponent);
  let scales = exp(max(vec2f(sums.x, exponent) - largest, vec2f(-200)));
  return vec3f(largest, sums.yz * scales.x + vec2f(1, term) * scales.y);
}

const NOTHING = vec3f(-1e30, 0, 0);

fn meanEnergyOf(factor: u32) -> f32 {
  let entries = span(TABLE_STARTS, factor);
  var sums = NOTHING;
  for (var index = entries.x; index < entries.y; index++) {
    let energy = tableEntry(index);
    sums = including(sums, logBelief(factor, index - entries.x, 0xffffffff), select(0, energy, isAllowed(energy)));
  }
  return sums.z / max(sums.y, 1);
}

// Moves a message halfway to its new value, and returns how far.
fn send(factor: u32, slot: u32) -> f32 {
  let size = item(TABLE_STARTS, factor + 1) - item(TABLE_STARTS, factor);
  let states = statesOf(item(SLOT_VARIABLES, slot));
  let stride = item(STRIDES, slot);
  var top = -1e30;
  for (var k = states.x; k < states.y; k++) {
    var sums = NOTHING;
    for (var run = (k - states.x) * stride; run < size; run += (states.y - states.x) * stride) {
      for (var offset = run; offset < run + stride; offset++) {
        sums = including(sums, logBelief(factor, offset, slot), 0);
      }
    }
    notes[own(k)][GAIN] = sums.x + log(sums.y);
    top = max(top, notes[own(k)][GAIN]);
  }
  var moved = 0.0;
  for (var k = states.x; k < states.y; k++) {
    let message = values[messageAt(slot, k - states.x)];
    let change = (max(notes[own(k)][GAIN] - top, barred) - message) / 2;
    values[messageAt(slot, k - states.x)] += change;
    values[own(k)] += change;
    // Float32 cannot hold a large message any stiller.
    moved = max(moved, abs(change) - 1e-6 * (1 + abs(message)));
  }
  return moved;
}

fn traverse(thread: u32, round: u32, kind: u32) {
  if round == 0 {
    start();
    return;
  }
  var energy = 0.0;
  var moved = 0.0;
  for (var factor = 0u; factor < FACTORS; factor++) {
    energy += meanEnergyOf(factor);
    for (var slot = item(SLOT_STARTS, factor); slot < item(SLOT_STARTS, factor + 1); slot++) {
      moved = max(moved, send(factor, slot));
    }
  }
  for (var k = 0u; k < N; k++) {
    notes[own(k)][LOG] = values[own(k)];
  }
  for (var i = 0u; i < VARIABLES; i++) {
    normalise(i, LOG);
  }
  // What walk/choose.wgsl reads: whether there is an answer, and whether it is still moving.
  me.kept = vec4f(0, f32(beta > 0), f32(moved > SETTLED / 10), 0);
  if round <= FLAT_STEPS {
    me.totals[1].y = energy;
  } else {
    me.totals[1].x = adjusted(beta, energy - me.totals[1].y);
  }
}

fn end(thread: u32, round: u32) -> bool {
  return round <= FLAT_STEPS || me.kept.y * me.kept.z > 0;
}
