// Algorithm B. Twin of src/methods/approximate/spins/callen.ts.

import constants::STEPS;
import package::approximate::site::{SMALL_START, bestField};
import package::approximate::walk::mean_field::{bracketAt, enterSupport, noteField, randomStart};
import package::approximate::walk::walker::{Move, Site, me};
import package::common::elementary::fineTanh;

const OPENING = 3u;
const BODY = 2 * STEPS;

fn step(round: u32, site: Site, energies: vec2f) -> Move {
  if round % 2 == 1 {
    return noteField(site);
  }
  if round == 0 {
    return Move(SMALL_START * randomStart(site.i), vec2f(), 0, 0);
  }
  if round == 2 {
    return enterSupport(site, energies);
  }
  let u = bestField(site.notes.y, site.value, bracketAt(energies));
  let next = fineTanh(u);
  return Move(next, vec2f(u, 0), 0, abs(next - site.value) / max(abs(next), 1e-3));
}

fn walks(round: u32) -> bool {
  return false;
}

// Once only rounding moves the means, the remaining steps change nothing.
fn isMoving(round: u32) -> bool {
  return round < OPENING || round % 2 == 1 || me.totals[0].w > 1e-6;
}
