// The sampler's move on one spin. Twin of src/methods/approximate/spins/walker.ts.

import package::approximate::walk::chain::{SCATTER, STAY, kindOf, order, recorded, rung, stepOf};
import package::approximate::walk::fold::{climb, fold, higher};
import package::approximate::walk::walker::{Move, PLACE, Site, WALK, me, stay};
import package::common::elementary::onePlusOdds;
import package::common::random::roll;

fn visit(round: u32, site: Site, energies: vec2f) -> Move {
  let step = stepOf(round);
  if kindOf(round) != WALK {
    var next = stay(site);
    if kindOf(round) == PLACE && order != STAY {
      next.value = select(site.best, sign(roll(me.keys, 2 * step, site.i) - 0.5), order == SCATTER);
    }
    next.notes = select(site.notes, vec2f(), round == 0);
    return next;
  }
  let change = -2 * site.value * vec2f(site.local, site.field);
  let here = fold(rung, energies);
  let there = fold(rung, energies + change);
  let chance = 1 - 1 / onePlusOdds((climb(rung, energies, change) + there.bonus - here.bonus) / 2);
  let rolled = roll(me.keys, 2 * step + 1, site.i);
  let flips = rolled < chance;
  let value = select(site.value, -site.value, flips);
  let expected = site.value * (here.tilt - chance * (here.tilt + there.tilt));
  return Move(value, site.notes + recorded(step, site.notes, expected, rolled), value * site.best, higher(energies + select(vec2f(), change, flips)));
}
