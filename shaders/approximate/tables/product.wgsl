// A product distribution over variables with any number of states. For each state, `values` has its weight and `notes`
// its log probability and its gain. Twin of src/methods/approximate/factors/mean-field.ts and averager.ts.

import constants::{N, VARIABLES, FACTORS};
import package::approximate::graph::{bestAt, entry};
import package::approximate::site::problem;
import package::approximate::tables::graph::{
  FORBIDDEN, INCIDENCE, INCIDENCE_STARTS, OWNERS, SLOT_STARTS, TABLE_STARTS,
  isAllowed, item, own, span, statesOf, tableEntry, valueAt
};
import package::approximate::walk::walker::model;
import package::common::buffers::{notes, values};
import package::common::elementary::{expm1Over, log1pOver};

// The entries of `notes`.
const LOG = 0u;
const GAIN = 1u;

const NO_SLOT = 0xffffffffu;

// An entry's energy times the weights of its states, leaving out one slot's.
fn weighted(factor: u32, index: u32, skipped: u32) -> f32 {
  let slots = span(SLOT_STARTS, factor);
  var weight = 1.0;
  for (var slot = slots.x; slot < slots.y; slot++) {
    let each = select(values[own(valueAt(slot, index - item(TABLE_STARTS, factor)))], 1, slot == skipped);
    if each == 0 {
      return 0;
    }
    weight *= each;
  }
  return select(FORBIDDEN, weight * tableEntry(index), isAllowed(tableEntry(index)));
}

fn meanEnergy() -> f32 {
  var sum = 0.0;
  for (var factor = 0u; factor < FACTORS; factor++) {
    var ofFactor = 0.0;
    for (var index = item(TABLE_STARTS, factor); index < item(TABLE_STARTS, factor + 1); index++) {
      ofFactor += weighted(factor, index, NO_SLOT);
    }
    sum += ofFactor;
  }
  return sum;
}

fn bracket() -> f32 {
  return problem.base + problem.r * meanEnergy();
}

fn moveToBest() {
  for (var k = 0u; k < N; k++) {
    values[own(k)] = entry(bestAt(model, k));
  }
}

fn meanGain(i: u32) -> f32 {
  var mean = 0.0;
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    mean += values[own(k)] * notes[own(k)][GAIN];
  }
  return mean;
}

// Sets how much the mean energy rises if variable i is held at each state.
fn condition(i: u32) {
  let states = statesOf(i);
  for (var k = states.x; k < states.y; k++) {
    notes[own(k)][GAIN] = 0;
  }
  for (var place = item(INCIDENCE_STARTS, i); place < item(INCIDENCE_STARTS, i + 1); place++) {
    let slot = item(INCIDENCE, place);
    let factor = item(OWNERS, slot);
    let entries = span(TABLE_STARTS, factor);
    for (var index = entries.x; index < entries.y; index++) {
      notes[own(valueAt(slot, index - entries.x))][GAIN] += weighted(factor, index, slot);
    }
  }
  let mean = meanGain(i);
  for (var k = states.x; k < states.y; k++) {
    notes[own(k)][GAIN] -= mean;
  }
}

// The logarithm of the sum of the exponentials of a variable's notes, each times `power`.
fn logSum(i: u32, note: u32, power: f32) -> f32 {
  var largest = FORBIDDEN;
  var sum = 0.0;
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    largest = max(largest, powered(notes[own(k)][note], power));
  }
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    sum += exp(max(powered(notes[own(k)][note], power) - largest, -200));
  }
  return largest + log(sum);
}

fn powered(logarithm: f32, power: f32) -> f32 {
  return select(FORBIDDEN, power * logarithm, isAllowed(logarithm));
}

fn normalise(i: u32, note: u32) {
  let shift = logSum(i, note, 1);
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    notes[own(k)][note] -= shift;
  }
}

// Sets one of variable i's notes to log p, with p_i(s) proportional to B_i(s)^(1/r).
fn update(i: u32, whole: f32, note: u32) {
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    let gain = notes[own(k)][GAIN];
    let z = problem.r * gain / whole;
    notes[own(k)][note] = select(FORBIDDEN, gain / whole * log1pOver(z), isAllowed(gain) && (z > -1 || problem.r < 0));
  }
  normalise(i, note);
}

// Makes variable i's weights proportional to p^power, and returns the most that one moved.
fn reweigh(i: u32, power: f32) -> f32 {
  normalise(i, LOG);
  let shift = logSum(i, LOG, power);
  var moved = 0.0;
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    let weight = exp(max(powered(notes[own(k)][LOG], power) - shift, -200));
    moved = max(moved, abs(weight - values[own(k)]));
    values[own(k)] = weight;
  }
  return moved;
}

// log(Σ p^t)/r, without cancellation near r = 0.
fn entropyTerm(i: u32) -> f32 {
  if abs(problem.r) >= 0.25 {
    return logSum(i, LOG, problem.t) / problem.r;
  }
  var excess = 0.0;
  for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
    let logarithm = max(notes[own(k)][LOG], -80);
    excess -= exp(logarithm) * logarithm * expm1Over(-problem.r * logarithm);
  }
  return excess * log1pOver(problem.r * excess);
}

// How far one more update would move the marginals.
fn residual(whole: f32) -> f32 {
  var largest = 0.0;
  for (var i = 0u; i < VARIABLES; i++) {
    condition(i);
    update(i, whole, GAIN);
    for (var k = statesOf(i).x; k < statesOf(i).y; k++) {
      let both = exp(max(notes[own(k)], vec2f(-200)));
      largest = max(largest, abs(both.x - both.y));
    }
  }
  return largest;
}
