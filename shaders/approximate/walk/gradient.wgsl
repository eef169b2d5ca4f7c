// Algorithm A. Twin of src/methods/approximate/spins/gradient.ts.

import constants::{STEPS, STEP_SIZES, STEP_SIZE_COUNT};
import package::approximate::site::{SMALL_START, meanAndPull, retreat};
import package::approximate::walk::mean_field::{bracketAt, noteField, randomStart, run};
import package::approximate::walk::walker::{Move, Site};

const OPENING = 1u;
const BODY = 2 * STEPS;

fn step(round: u32, site: Site, energies: vec2f) -> Move {
  if round % 2 == 1 {
    return noteField(site);
  }
  var u = site.notes.x;
  let whole = bracketAt(energies);
  if round == 0 {
    u = SMALL_START * randomStart(site.i);
  } else if whole > 0 {
    let slope = meanAndPull(u).y - (1 - site.value * site.value) * site.notes.y / whole;
    u -= STEP_SIZES[run() % STEP_SIZE_COUNT] * slope;
  } else {
    u = retreat(u, site.best);
  }
  return Move(meanAndPull(u).x, vec2f(u, 0), 0, 0);
}

fn walks(round: u32) -> bool {
  return false;
}

fn isMoving(round: u32) -> bool {
  return true;
}
