// A state together with its mirror image, whose weights are summed exactly. `energies` are the state's in its pairs and
// in its fields, and the mirror image has the second reversed. Twin of src/methods/approximate/spins/walker.ts.

import constants::N;
import package::approximate::walk::ladder::{Rung, isOutside, rise};
import package::common::elementary::{LN2, expm1Over, log1pOver};

struct Fold {
  // The share of the weight that the state has, less its mirror image's.
  tilt: f32,
  // The log of the two weights' sum over the larger.
  bonus: f32,
}

fn higher(energies: vec2f) -> f32 {
  return energies.x + abs(energies.y);
}

fn fold(rung: Rung, energies: vec2f) -> Fold {
  let gap = max(rise(rung, higher(energies), -2 * abs(energies.y)), -80);
  let loss = -gap * expm1Over(gap);
  let ratio = 1 - loss;
  return Fold(sign(energies.y) * loss / (2 - loss), ratio * log1pOver(ratio));
}

// The rise in the log of the larger weight.
fn climb(rung: Rung, energies: vec2f, change: vec2f) -> f32 {
  let ofFields = energies.y + change.y;
  let crosses = energies.y * ofFields <= 0;
  let gain = select(sign(ofFields) * change.y, abs(ofFields) - abs(energies.y), crosses);
  return rise(rung, higher(energies), change.x + gain);
}

// The log of the ratio of two places' weights.
fn logOdds(rung: Rung, energies: vec2f, others: vec2f) -> f32 {
  return climb(rung, energies, others - energies) + fold(rung, others).bonus - fold(rung, energies).bonus;
}

fn meanEnergy(rung: Rung, energies: vec2f) -> f32 {
  return energies.x + fold(rung, energies).tilt * energies.y;
}

fn isLost(rung: Rung, energies: vec2f) -> bool {
  return isOutside(rung, higher(energies));
}

fn logStates() -> f32 {
  return f32(N) * LN2;
}

fn logPlaces() -> f32 {
  return logStates() - LN2;
}
