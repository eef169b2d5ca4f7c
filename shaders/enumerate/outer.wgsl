// What the spins outside a tile do to it. Those of a thread's lane and part are summed once for the thread, and those
// of the step once for the workgroup, so that a tile costs one addition for each of its fields.

import constants::{N, FIELD_BITS};
import package::enumerate::shape::{Seat, OWN_BITS, TILE_BITS, tileState};
import package::common::buffers::{batch, term};
import package::common::energy::{Energy, timesSpin};

// The fields on the first spins, and the energy of those that exert them. An array cannot be empty.
struct Outer {
  fields: array<Energy, OWN_BITS + 1>,
  energy: Energy,
}

// A kernel that takes several tiles at once leaves their spins, those below FIELD_BITS, out of the step.
const TURNS = 1u << (OWN_BITS - FIELD_BITS);

var<workgroup> ofTurn: array<array<Energy, FIELD_BITS + 1>, TURNS>;

// Of the spins from `first` up to `end`. The run-time bounds keep these loops rolled, which saves registers.
fn exert(model: u32, state: u32, first: u32, end: u32) -> Outer {
  var outer: Outer;
  for (var i = first; i < end; i++) {
    for (var j = 0u; j < OWN_BITS; j++) {
      if j < first {
        outer.fields[j] += timesSpin(term(model, i, j), state, i);
      }
    }
    var field = term(model, i, i);
    for (var j = first; j < i; j++) {
      field += timesSpin(term(model, i, j), state, j);
    }
    outer.energy += timesSpin(field, state, i);
  }
  return outer;
}

// A barrier must follow. With more than one turn, a workgroup has only one model.
fn loadSeat(seat: Seat) -> Outer {
  if TURNS > 1 && seat.thread < TURNS {
    let outer = exert(seat.model, seat.thread << FIELD_BITS, FIELD_BITS, min(OWN_BITS, batch.n));
    for (var j = 0u; j < FIELD_BITS; j++) {
      ofTurn[seat.thread][j] = outer.fields[j];
    }
    ofTurn[seat.thread][FIELD_BITS] = outer.energy;
  }
  var outer = exert(seat.model, tileState(seat, 0), OWN_BITS, batch.n);
  for (var j = 0u; j < FIELD_BITS; j++) {
    outer.fields[j] += term(seat.model, j, j);
  }
  outer.energy += term(seat.model, N, 0);
  return outer;
}

fn loadOuter(ofSeat: Outer, step: u32) -> Outer {
  var outer = ofSeat;
  if TURNS > 1 {
    let turn = step >> (FIELD_BITS - TILE_BITS);
    for (var j = 0u; j < FIELD_BITS; j++) {
      outer.fields[j] += ofTurn[turn][j];
    }
    var energy = ofTurn[turn][FIELD_BITS];
    for (var j = FIELD_BITS; j < OWN_BITS; j++) {
      energy += timesSpin(ofSeat.fields[j], turn, j - FIELD_BITS);
    }
    outer.energy += energy;
  }
  return outer;
}
