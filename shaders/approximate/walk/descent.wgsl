// The rounds of a mean-field method, whose own file is `rule`. Until they walk, they place and measure in turn.

import modules::rule::{BODY, OPENING, isMoving, step, walks};
import package::approximate::walk::mean_field::{CLOSING_ROUNDS, close, closingKind, closingVisit, loadProblem};
import package::approximate::walk::walker::{MEASURE, Move, PLACE, Site, WALK};

const CLOSING = OPENING + BODY;
const ROUNDS = CLOSING + CLOSING_ROUNDS;

fn kindOf(round: u32) -> u32 {
  if round >= CLOSING {
    return closingKind(round - CLOSING);
  }
  return select(select(PLACE, MEASURE, round % 2 == 1), WALK, walks(round));
}

fn begin(round: u32) {
  loadProblem();
}

fn visit(round: u32, site: Site, energies: vec2f) -> Move {
  if round >= CLOSING {
    return closingVisit(round - CLOSING, site, energies);
  }
  return step(round, site, energies);
}

fn end(thread: u32, round: u32) -> bool {
  if round >= CLOSING {
    close(round - CLOSING);
  }
  return isMoving(round);
}
