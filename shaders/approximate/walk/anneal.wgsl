// Simulated annealing on a sweep's samples. Even walkers look for the highest energy, and odd ones for the lowest.
// Twin of src/methods/approximate/search.ts.

import constants::{N, STEPS, GREEDY_SWEEPS, HOT, COLD};
import package::approximate::walk::walker::{MEASURE, Move, PLACE, Site, WALK, me, model, stay, takeDice, walker};
import package::common::buffers::batch;
import package::common::elementary::onePlusOdds;
import package::common::random::{roll, sampleOf};

const ROUNDS = STEPS + 2;
const CLOSING = ROUNDS;

var<private> beta: f32;

fn kindOf(round: u32) -> u32 {
  return select(select(WALK, MEASURE, round == ROUNDS - 1), PLACE, round == 0);
}

fn begin(round: u32) {
  if round == 0 {
    takeDice(sampleOf(model));
  }
  const COOLING = STEPS - GREEDY_SWEEPS;
  let ofPairs = f32(N - 1) * (batch.mu * batch.mu + batch.sd * batch.sd);
  let typical = max(sqrt(2 * batch.fieldSd * batch.fieldSd + ofPairs), 1e-25);
  let cooled = HOT * pow(COLD / HOT, (f32(round) - 1) / max(f32(COOLING), 1));
  beta = select(1.0, -1.0, walker % 2 == 1) * select(1e6, cooled, round <= COOLING) / typical;
}

fn visit(round: u32, site: Site, energies: vec2f) -> Move {
  var next = stay(site);
  if kindOf(round) != MEASURE {
    let odds = onePlusOdds(select(beta * (site.local + site.field), 0, round == 0));
    next.value = select(1.0, -1.0, roll(me.keys, round, site.i) * odds < 1);
  }
  return next;
}

fn end(thread: u32, round: u32) -> bool {
  return true;
}
