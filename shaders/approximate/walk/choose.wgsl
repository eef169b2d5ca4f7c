// Keeps the run with the lowest score, with a workgroup for each model.

import constants::{N, RUNS, THREADS, TOLERANCE};
import package::approximate::graph::{bestAt, entry};
import package::approximate::walk::walker::{placeOf, recordAt};
import package::common::buffers::{SCORE, STATUS, at, estimates, notes, records, statusOf};
import package::common::elementary::fineTanh;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let model = workgroup.x;
  var winner = 0u;
  var kept = vec4f();
  for (var run = 0u; run < RUNS; run++) {
    let rival = records[recordAt(model, run)].kept;
    if rival.y > 0 && (kept.y == 0 || rival.x < kept.x) {
      winner = run;
      kept = rival;
    }
  }
  let diverged = kept.y == 0;
  for (var i = thread; i < N; i += THREADS) {
    let note = notes[placeOf(model, winner, i)].x;
    @if(TABLES) let value = exp(note);
    @if(!TABLES) let value = fineTanh(note);
    estimates[at(i, model)] = select(value, entry(bestAt(model, i)), diverged);
  }
  if thread == 0 {
    estimates[at(STATUS, model)] = statusOf(kept.z <= TOLERANCE, diverged);
    estimates[at(SCORE, model)] = kept.x;
  }
}
