// A pass over a sparse model, with a thread for each walker and each spin of a block. A block's spins are not neighbours,
// so they affect each other only through the total energy. Each moves on a guess at the moves before it, and the guesses
// are corrected until they hold. That gives what taking the spins in turn would, and usually takes two tries.

import constants::{N, THREADS, WALKERS, ORDERED};
import modules::method::visit;
import package::approximate::graph::{bestAt, entry, fieldAt, linkOf, linksOf, ordered};
import package::approximate::walk::walker::{PLACE, Site, WALK, effectOf, me, model, placeOf, walker};
import package::common::buffers::{notes, values};

const BLOCK = THREADS / WALKERS;

var<workgroup> running: array<array<vec4f, THREADS>, 2>;
var<workgroup> corrections: f32;

struct Scan {
  before: vec4f,
  all: vec4f,
}

// Over a walker's threads, adds the first three values and keeps the largest of the last.
fn scan(thread: u32, value: vec4f) -> Scan {
  const LEVELS = countTrailingZeros(BLOCK);
  var sum = value;
  for (var level = 0u; level <= LEVELS; level++) {
    running[level % 2][thread] = sum;
    workgroupBarrier();
    if thread >= WALKERS << level {
      let other = running[level % 2][thread - (WALKERS << level)];
      sum = vec4f(sum.xyz + other.xyz, max(sum.w, other.w));
    }
  }
  let sums = &running[LEVELS % 2];
  let before = select(vec4f(), sums[max(thread, WALKERS) - WALKERS], thread >= WALKERS);
  let all = sums[THREADS - WALKERS + thread % WALKERS];
  if thread == 0 {
    var count = 0.0;
    for (var k = THREADS - WALKERS; k < THREADS; k++) {
      count += sums[k].z;
    }
    corrections = count;
  }
  workgroupBarrier();
  return Scan(before, all);
}

fn siteAt(i: u32, kind: u32) -> Site {
  var local = 0.0;
  let range = linksOf(model, i);
  for (var k = range.x; k < select(range.y, 0, kind == PLACE); k++) {
    let link = linkOf(model, i, k);
    local += link.coupling * values[placeOf(model, walker, link.neighbour)];
  }
  let place = placeOf(model, walker, i);
  return Site(i, values[place], notes[place], local, entry(fieldAt(model, i)), entry(bestAt(model, i)));
}

fn traverse(thread: u32, round: u32, kind: u32) {
  var own = vec4f(0, 0, 0, me.totals[0].w);
  for (var first = 0u; first < ORDERED; first += BLOCK) {
    let i = ordered(model, first + thread / WALKERS);
    var site = Site();
    if i < N {
      site = siteAt(i, kind);
    }
    var next = visit(round, site, me.totals[0].xy);
    if kind == WALK {
      var corrected = true;
      for (var attempt = 0u; attempt <= BLOCK; attempt++) {
        let sums = scan(thread, select(vec4f(), vec4f(effectOf(kind, site, next), f32(corrected), 0), i < N));
        if workgroupUniformLoad(&corrections) == 0 || attempt == BLOCK {
          me.totals[0] += vec4f(sums.all.xy, 0, 0);
          break;
        }
        let guess = next.value;
        next = visit(round, site, me.totals[0].xy + sums.before.xy);
        corrected = abs(next.value - guess) > 1e-3 * abs(next.value - site.value) + 1e-7 * abs(next.value);
      }
    }
    if i < N {
      values[placeOf(model, walker, i)] = next.value;
      notes[placeOf(model, walker, i)] = next.notes;
      own = vec4f(own.xy + select(effectOf(kind, site, next), vec2f(), kind == WALK), own.z + next.term, max(own.w, next.size));
    }
    storageBarrier();
  }
  let all = scan(thread, own).all;
  me.totals[0] = vec4f(me.totals[0].xyz + all.xyz, all.w);
}
