// A factor graph in `graphs` and `links`: see src/models/factor-graph.ts. Its tables take the place of the couplings, and
// N counts the states of all its variables. The methods in this folder give each walker one thread.

import constants::{VARIABLES, FACTORS, FACTOR_SLOTS, LINKS};
import package::approximate::graph::{couplingAt, entry};
import package::approximate::walk::walker::{model, placeOf, walker};
import package::common::buffers::links;

// WGSL has no dependable infinity, so this marks a forbidden entry.
const FORBIDDEN = -1e30;

fn isAllowed(energy: f32) -> bool {
  return energy > FORBIDDEN / 10;
}

// The lists follow one another. A batch's shorter models are padded with factors that have no entry.
const STATE_STARTS = 0u;
const INCIDENCE_STARTS = STATE_STARTS + VARIABLES + 1;
const TABLE_STARTS = INCIDENCE_STARTS + VARIABLES + 1;
const SLOT_STARTS = TABLE_STARTS + FACTORS + 1;
const SLOT_VARIABLES = SLOT_STARTS + FACTORS + 1;
const STRIDES = SLOT_VARIABLES + FACTOR_SLOTS;
const OWNERS = STRIDES + FACTOR_SLOTS;
const INCIDENCE = OWNERS + FACTOR_SLOTS;
const MESSAGE_STARTS = INCIDENCE + FACTOR_SLOTS;

fn item(list: u32, k: u32) -> u32 {
  return links[model * LINKS + list + k];
}

fn span(starts: u32, k: u32) -> vec2u {
  return vec2u(item(starts, k), item(starts, k + 1));
}

fn statesOf(i: u32) -> vec2u {
  return span(STATE_STARTS, i);
}

fn tableEntry(index: u32) -> f32 {
  return entry(couplingAt(model, 0, index));
}

// The state of a slot's variable at an entry of its table.
fn stateAt(slot: u32, offset: u32) -> u32 {
  let states = statesOf(item(SLOT_VARIABLES, slot));
  return offset / item(STRIDES, slot) % (states.y - states.x);
}

// The same, counted among the states of all the variables.
fn valueAt(slot: u32, offset: u32) -> u32 {
  return item(STATE_STARTS, item(SLOT_VARIABLES, slot)) + stateAt(slot, offset);
}

// In this walker's `values` and `notes`.
fn own(index: u32) -> u32 {
  return placeOf(model, walker, index);
}

fn logStates() -> f32 {
  var sum = 0.0;
  for (var i = 0u; i < VARIABLES; i++) {
    sum += log(f32(statesOf(i).y - statesOf(i).x));
  }
  return sum;
}
