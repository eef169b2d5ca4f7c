// The sampler's sweep over tables. Its two energies are that of the allowed entries and the number of forbidden ones. The
// values from N on are the variables' states. Twin of src/methods/approximate/factors/walker.ts.

import constants::{N, VARIABLES, FACTORS};
import package::approximate::graph::{bestAt, entry};
import package::approximate::tables::graph::{
  INCIDENCE, INCIDENCE_STARTS, OWNERS, SLOT_STARTS, SLOT_VARIABLES, STRIDES, TABLE_STARTS,
  isAllowed, item, own, statesOf, tableEntry
};
import package::approximate::walk::chain::{SCATTER, STAY, order, recorded, rung, stepOf};
import package::approximate::walk::ladder::{Rung, isOutside, rise};
import package::approximate::walk::walker::{MEASURE, PLACE, me, model};
import package::common::buffers::{notes, values};
import package::common::random::roll;

fn logOdds(rung: Rung, energies: vec2f, others: vec2f) -> f32 {
  return rise(rung, energies.x, others.x - energies.x) - rung.penalty * (others.y - energies.y);
}

fn meanEnergy(rung: Rung, energies: vec2f) -> f32 {
  return energies.x;
}

fn isLost(rung: Rung, energies: vec2f) -> bool {
  return isOutside(rung, energies.x) || (me.rung == 0 && energies.y > 0);
}

fn logStates() -> f32 {
  return package::approximate::tables::graph::logStates();
}

fn logPlaces() -> f32 {
  return logStates();
}

// A factor's energies, with variable i at a state of its own.
fn energiesOf(factor: u32, i: u32, state: u32) -> vec2f {
  var index = item(TABLE_STARTS, factor);
  if index == item(TABLE_STARTS, factor + 1) {
    return vec2f();
  }
  for (var slot = item(SLOT_STARTS, factor); slot < item(SLOT_STARTS, factor + 1); slot++) {
    let j = item(SLOT_VARIABLES, slot);
    index += item(STRIDES, slot) * select(u32(values[own(N + j)]), state, j == i);
  }
  return select(vec2f(0, 1), vec2f(tableEntry(index), 0), isAllowed(tableEntry(index)));
}

fn localEnergies(i: u32, state: u32) -> vec2f {
  var sum = vec2f();
  for (var place = item(INCIDENCE_STARTS, i); place < item(INCIDENCE_STARTS, i + 1); place++) {
    sum += energiesOf(item(OWNERS, item(INCIDENCE, place)), i, state);
  }
  return sum;
}

fn place(round: u32, i: u32) {
  let states = statesOf(i);
  var state = min(u32(roll(me.keys, 2 * stepOf(round), i) * f32(states.y - states.x)), states.y - states.x - 1);
  for (var k = states.x; k < states.y; k++) {
    state = select(state, k - states.x, order != SCATTER && entry(bestAt(model, k)) > 0);
    notes[own(k)] = select(notes[own(k)], vec2f(), round == 0);
  }
  values[own(N + i)] = f32(state);
}

// The first N values hold each state's log odds against the present one, and then its weight.
fn heatBath(step: u32, i: u32) {
  let states = statesOf(i);
  let here = localEnergies(i, u32(values[own(N + i)]));
  var largest = -3e38;
  for (var k = states.x; k < states.y; k++) {
    let change = localEnergies(i, k - states.x) - here;
    values[own(k)] = rise(rung, me.totals[0].x, change.x) - rung.penalty * change.y;
    largest = max(largest, values[own(k)]);
  }
  var total = 0.0;
  for (var k = states.x; k < states.y; k++) {
    values[own(k)] = exp(max(values[own(k)] - largest, -200));
    total += values[own(k)];
  }
  let rolled = roll(me.keys, 2 * step + 1, i);
  var left = rolled * total;
  var chosen = states.x;
  for (var k = states.x; k < states.y; k++) {
    chosen = select(chosen, k, left >= 0 && values[own(k)] > 0);
    left -= values[own(k)];
    notes[own(k)] += recorded(step, notes[own(k)], values[own(k)] / total, rolled);
  }
  values[own(N + i)] = f32(chosen - states.x);
  let totals = me.totals[0];
  let energies = totals.xy + (localEnergies(i, chosen - states.x) - here);
  me.totals[0] = vec4f(energies, totals.z + entry(bestAt(model, chosen)), select(totals.w, max(totals.w, energies.x), energies.y == 0));
}

fn traverse(thread: u32, round: u32, kind: u32) {
  if kind == MEASURE {
    for (var factor = 0u; factor < FACTORS; factor++) {
      me.totals[0] += vec4f(energiesOf(factor, VARIABLES, 0), 0, 0);
    }
    return;
  }
  for (var i = 0u; i < VARIABLES; i++) {
    if kind != PLACE {
      heatBath(stepOf(round), i);
    } else if order != STAY {
      place(round, i);
    }
  }
}
