// A walker is a value for each spin, which a pass changes one spin after another. A workgroup moves WALKERS of them
// through one model together, so that they share every read of its couplings.

import constants::{ROW, WALKERS, GROUPS, PURPOSE};
import package::common::buffers::Record;
import package::common::random::randomBlock;

// The kinds of pass. Only the last two know the spins' local fields.
// Sets the values afresh, which leaves the energy unknown.
const PLACE = 0u;
// Leaves the values alone, and finds the energy.
const MEASURE = 1u;
// Lets each spin see the moves before it, and keeps the energy up to date.
const WALK = 2u;

struct Site {
  i: u32,
  value: f32,
  notes: vec2f,
  // From the other spins, and its own.
  local: f32,
  field: f32,
  best: f32,
}

struct Move {
  value: f32,
  notes: vec2f,
  // A pass adds these up, and keeps the largest of these.
  term: f32,
  size: f32,
}

var<private> model: u32;
// Among the model's.
var<private> walker: u32;
// Its first totals are the energy of the pairs and of the fields, and the last pass's sum of terms and largest size.
var<private> me: Record;

fn recordAt(model: u32, walker: u32) -> u32 {
  return model * GROUPS * WALKERS + walker;
}

// In `values` and `notes`.
fn placeOf(model: u32, walker: u32, i: u32) -> u32 {
  return ((model * GROUPS + walker / WALKERS) * ROW + i) * WALKERS + walker % WALKERS;
}

fn stay(site: Site) -> Move {
  return Move(site.value, site.notes, 0, 0);
}

// What a move adds to the two energies.
fn effectOf(kind: u32, site: Site, next: Move) -> vec2f {
  let ofWalk = (next.value - site.value) * vec2f(site.local, site.field);
  return select(select(vec2f(), ofWalk, kind == WALK), site.value * vec2f(site.local / 2, site.field), kind == MEASURE);
}

fn takeDice(sample: vec2u) {
  me.keys = randomBlock(sample, PURPOSE, walker).xy;
}
