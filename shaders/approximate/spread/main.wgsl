// The entry point of the methods that update all spins at once, with a thread for each. `method` is the method's own file.
// A model is spread over PARTS workgroups. They see each other's work only in the next dispatch, so with more than one
// a dispatch takes a single round.

import constants::{N, THREADS, PARTS, ROUNDS_AT_ONCE};
import modules::method::{visit, proceeds};
import package::approximate::site::problem;
import package::common::buffers::{problems, records};
import package::common::reduce::{ADD_AND_MAX, reduce};

const DONE = 0xffffffffu;

struct Turn {
  kept: vec4f,
  round: u32,
}

var<workgroup> turn: Turn;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let model = workgroup.x / PARTS;
  let own = &records[workgroup.x];
  problem = problems[model];
  for (var count = 0u; count < ROUNDS_AT_ONCE; count++) {
    // Rounds write their totals to each side in turn, so that a slow workgroup can still read the last ones.
    let side = own.round % 2;
    var totals = select(vec4f(), records[model * PARTS + min(thread, PARTS - 1)].totals[1 - side], thread < PARTS);
    if PARTS > 1 {
      totals = reduce(thread, totals, ADD_AND_MAX);
    }
    if thread == 0 {
      var kept = own.kept;
      let going = own.round != DONE && proceeds(model, own.round, totals, &kept);
      turn = Turn(kept, select(DONE, own.round, going));
    }
    let now = workgroupUniformLoad(&turn);
    storageBarrier();
    if now.round == DONE {
      if thread == 0 {
        own.round = DONE;
      }
      return;
    }
    var share = vec4f();
    for (var i = workgroup.x % PARTS * THREADS + thread; i < N; i += PARTS * THREADS) {
      let found = visit(model, now.round, i, now.kept);
      share = vec4f(share.xy + found.xy, max(share.zw, found.zw));
    }
    share = reduce(thread, share, ADD_AND_MAX);
    if thread == 0 {
      own.totals[side] = share;
      own.kept = now.kept;
      own.round = now.round + 1;
    }
    storageBarrier();
  }
}
