// Simulated annealing on a sweep's samples. Even walkers look for the highest energy, and odd ones for the lowest.
// A record keeps the best height so far, and whether the last sweep set it: if so, the next notes that state.
// Twin of src/methods/approximate/search.ts.

import constants::{N, STEPS, GREEDY_SWEEPS, HOT, COLD};
import package::approximate::walk::walker::{MEASURE, Move, PLACE, Site, WALK, me, model, stay, takeDice, walker};
import package::common::buffers::batch;
import package::common::elementary::onePlusOdds;
import package::common::random::{roll, sampleOf};

// A walker is placed and measured, sweeps, and is then placed on its best state and measured again.
const ROUNDS = STEPS + 4;
const CLOSING = ROUNDS;

var<private> beta: f32;

fn kindOf(round: u32) -> u32 {
  return select(select(WALK, MEASURE, round == 1 || round == ROUNDS - 1), PLACE, round == 0 || round == ROUNDS - 2);
}

fn direction() -> f32 {
  return select(1.0, -1.0, walker % 2 == 1);
}

fn begin(round: u32) {
  if round == 0 {
    takeDice(sampleOf(model));
    me.kept.x = -3e38;
  }
  const COOLING = STEPS - GREEDY_SWEEPS;
  let step = f32(round) - 2;
  let ofPairs = f32(N - 1) * (batch.mu * batch.mu + batch.sd * batch.sd);
  let typical = max(sqrt(2 * batch.fieldSd * batch.fieldSd + ofPairs), 1e-25);
  beta = direction() * select(1e6, HOT * pow(COLD / HOT, step / max(f32(COOLING), 1)), step < f32(COOLING)) / typical;
}

fn visit(round: u32, site: Site, energies: vec2f) -> Move {
  var next = stay(site);
  next.notes.x = select(site.notes.x, site.value, me.kept.y > 0);
  if round == ROUNDS - 2 {
    next.value = next.notes.x;
  } else if kindOf(round) != MEASURE {
    let odds = onePlusOdds(select(beta * (site.local + site.field), 0, round == 0));
    next.value = select(1.0, -1.0, roll(me.keys, round, site.i) * odds < 1);
  }
  return next;
}

fn end(thread: u32, round: u32) -> bool {
  let height = direction() * me.totals[0].x + abs(me.totals[0].y);
  let isRecord = kindOf(round) == WALK && height > me.kept.x;
  me.kept = vec4f(select(me.kept.x, height, isRecord), f32(isRecord), 0, 0);
  return true;
}
