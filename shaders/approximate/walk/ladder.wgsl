// The tempered distributions that a chain's replicas sample. Twin of src/methods/approximate/ladder.ts.

import constants::{VARIABLES, REPLICAS};
import modules::place::logStates;
import package::approximate::site::problem;
import package::common::elementary::{LN2, log1pOver};

struct Rung {
  slope: f32,
  power: f32,
  // For each forbidden entry.
  penalty: f32,
}

// Log weights outside the support are below this, and still rise with E, so that a walker climbs back.
const ABYSS = -1e20;

// No gain in energy makes up for this penalty, even outside the support.
const BARRED = 1e28;

fn rungAt(k: u32) -> Rung {
  let r = problem.r;
  let entropy = logStates() / (2 * LN2);
  let drop = max(problem.top / problem.peak, 1e-20);
  var hottest = min(1 / (drop * (1 / entropy + r)), 0.5);
  if r < 0 {
    hottest = min(entropy / (drop * log1pOver(-r * drop)), 0.25);
  }
  let share = f32(k) / max(f32(REPLICAS) - 1, 1);
  let factor = select(pow(hottest, share), 1, k == 0);
  let penalty = select(1 + (1 - share) * 1.5 * log(1 + f32(VARIABLES)), BARRED, k == 0);
  return Rung(select(factor, 1, r < 0) / problem.peak, select(1, factor, r < 0), penalty);
}

fn isOutside(rung: Rung, energy: f32) -> bool {
  return problem.r > 0 && 1 + problem.r * rung.slope * (energy - problem.top) <= 0;
}

// How much the log weight rises as E goes from `energy` to `energy + change`. On a large model the difference of two log
// weights would be lost to rounding.
fn rise(rung: Rung, energy: f32, change: f32) -> f32 {
  let r = problem.r;
  var depth = energy - problem.top;
  var step = change;
  // Above α = 1 a state beyond the best known might have no bracket. The chain reports it.
  if r < 0 && max(depth, depth + step) > 0 {
    step = min(depth + step, 0) - min(depth, 0);
    depth = min(depth, 0);
  }
  let before = 1 + r * rung.slope * depth;
  let after = before + r * rung.slope * step;
  if min(before, after) <= 0 {
    return ABYSS * select(sign(before - after), before - after, max(before, after) <= 0);
  }
  let x = rung.slope * step / before;
  return rung.power * x * log1pOver(r * x);
}
