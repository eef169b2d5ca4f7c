// The entry point of the methods that walk. `schedule` lays out a method's passes as rounds, and `traversal` makes one.
// A dispatch takes at most ROUNDS_AT_ONCE of them, and the next goes on from there.

import constants::{THREADS, WALKERS, GROUPS, ROUNDS_AT_ONCE};
import modules::schedule::{CLOSING, ROUNDS, begin, end, kindOf};
import modules::traversal::traverse;
import package::approximate::walk::walker::{MEASURE, me, model, recordAt, walker};
import package::common::buffers::records;

var<workgroup> nextRound: u32;
var<workgroup> restless: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  model = workgroup.x / GROUPS;
  walker = workgroup.x % GROUPS * WALKERS + thread % WALKERS;
  me = records[recordAt(model, walker)];
  if thread == 0 {
    nextRound = me.round;
  }
  for (var turn = 0u; turn < ROUNDS_AT_ONCE; turn++) {
    let round = workgroupUniformLoad(&nextRound);
    if round == ROUNDS {
      break;
    }
    begin(round);
    let kind = kindOf(round);
    me.totals[0] = vec4f(select(me.totals[0].xy, vec2f(), kind == MEASURE), 0, -3e38);
    traverse(thread, round, kind);
    // The first threads speak for the walkers.
    let moving = end(thread, round);
    if moving && thread < WALKERS {
      atomicStore(&restless, 1);
    }
    workgroupBarrier();
    if thread == 0 {
      nextRound = select(max(CLOSING, round + 1), round + 1, atomicExchange(&restless, 0) == 1);
    }
  }
  me.round = workgroupUniformLoad(&nextRound);
  storageBarrier();
  if thread < WALKERS {
    records[recordAt(model, walker)] = me;
  }
}
