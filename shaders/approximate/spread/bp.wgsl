// Belief propagation at an effective temperature, which `kept` holds. Twin of src/methods/approximate/spins/bp.ts.
// A slot's notes are the messages in both directions, so each is computed at both ends and no thread
// reads another's. `values` has each spin's sum of messages, for this round and the next, and its last belief.

import constants::{ROW, SLOTS, STEPS};
import package::approximate::graph::{bestAt, entry, fieldAt, linkOf, linksOf};
import package::approximate::temperature::{SETTLED, adjusted, firstBeta};
import package::common::buffers::{STATUS, at, estimates, notes, statusOf, values};
import package::common::elementary::{fineTanh, log1pOver, logCosh};

// The first round finds the variance of E. Each later one finds the mean energy, the largest move and the largest belief.
// A method that has diverged takes one more, with β = 0, to give the best state.
fn proceeds(model: u32, round: u32, totals: vec4f, kept: ptr<function, vec4f>) -> bool {
  if round == 0 {
    return true;
  }
  if round == 1 {
    kept.x = firstBeta(totals.x);
    return true;
  }
  let settled = totals.z <= SETTLED * totals.w;
  if settled || kept.x == 0 || round == STEPS + 2 {
    estimates[at(STATUS, model)] = statusOf(settled, kept.x == 0);
    return false;
  }
  kept.x = adjusted(kept.x, totals.x);
  return true;
}

// atanh(tanh a · tanh b), given that product, which on a cold model rounds to ±1.
fn relay(a: f32, b: f32, product: f32) -> f32 {
  if abs(product) < 0.8 {
    let half = abs(product) / (1 - abs(product));
    return sign(product) * half * log1pOver(2 * half);
  }
  return (logCosh(a + b) - logCosh(a - b)) / 2;
}

fn visit(model: u32, round: u32, i: u32, kept: vec4f) -> vec4f {
  let sums = (3 * model + round % 2) * ROW;
  let nextSums = (3 * model + 1 - round % 2) * ROW;
  let last = (3 * model + 2) * ROW + i;
  let range = linksOf(model, i);
  let field = entry(fieldAt(model, i));
  if round == 0 {
    var variance = field * field;
    for (var k = range.x; k < range.y; k++) {
      let link = linkOf(model, i, k);
      variance += link.coupling * link.coupling / 2;
      notes[model * SLOTS + link.slot] = vec2f();
    }
    values[nextSums + i] = 0;
    values[last] = 0;
    return vec4f(variance, 0, 0, 0);
  }
  let beta = kept.x;
  if beta == 0 {
    estimates[at(i, model)] = entry(bestAt(model, i));
    return vec4f();
  }

  let belief = beta * field + values[sums + i];
  var energy = 0.0;
  var incoming = 0.0;
  for (var k = range.x; k < range.y; k++) {
    let link = linkOf(model, i, k);
    let messages = notes[model * SLOTS + link.slot];
    let bond = beta * link.coupling;
    let own = belief - messages.x;
    let other = (beta * entry(fieldAt(model, link.neighbour)) + values[sums + link.neighbour]) - messages.y;
    let slopes = vec3f(fineTanh(bond), fineTanh(own), fineTanh(other));
    let both = slopes.y * slopes.z;
    var correlation = (slopes.x + both) / (1 + slopes.x * both);
    if slopes.x * both < -0.9 {
      correlation = fineTanh(bond + relay(own, other, both));
    }
    energy += link.coupling * correlation;
    let fresh = (messages + vec2f(relay(bond, other, slopes.x * slopes.z), relay(bond, own, slopes.x * slopes.y))) / 2;
    notes[model * SLOTS + link.slot] = fresh;
    incoming += fresh.x;
  }
  let moved = abs(belief - values[last]);
  let mean = fineTanh(belief);
  values[nextSums + i] = incoming;
  values[last] = belief;
  estimates[at(i, model)] = mean;
  return vec4f(energy / 2 + field * mean, 0, moved, abs(belief));
}
