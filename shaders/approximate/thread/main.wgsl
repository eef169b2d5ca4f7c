// The mean-field methods on a few spins, with a thread for each run. The runs go side by side, and the one with the
// lowest score is kept. `method` is the method's own file.

import constants::{N, RUNS, MODELS, TOLERANCE};
import modules::method::run;
import package::approximate::site::{OUTSIDE, bestField, problem};
import package::approximate::thread::mean_field::{bracket, divergence, eta, f, load, m};
import package::common::buffers::{SCORE, STATUS, at, batch, estimates, statusOf};
import package::common::elementary::quickTanh;
import package::common::energy::spin;

var<workgroup> scores: array<f32, RUNS * MODELS>;

// How far one more update would move the means.
fn residual() -> f32 {
  let whole = bracket();
  var largest = 0.0;
  for (var i = 0u; i < N; i++) {
    largest = max(largest, abs(quickTanh(bestField(f[i], m[i], whole)) - eta[i]));
  }
  return largest;
}

@compute @workgroup_size(RUNS * MODELS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = thread % RUNS;
  let model = workgroup.x * MODELS + thread / RUNS;
  // Threads past the batch's end must still reach the barrier.
  load(min(model, batch.count - 1));
  scores[thread] = run(index);
  workgroupBarrier();

  var winner = 0u;
  var lowest = OUTSIDE;
  for (var rival = 0u; rival < RUNS; rival++) {
    let score = scores[thread - index + rival];
    if score < lowest {
      winner = rival;
      lowest = score;
    }
  }
  if index != winner || model >= batch.count {
    return;
  }
  let diverged = lowest == OUTSIDE;
  for (var i = 0u; i < N; i++) {
    estimates[at(i, model)] = select(eta[i], spin(problem.best, i), diverged);
  }
  estimates[at(STATUS, model)] = statusOf(residual() <= TOLERANCE, diverged);
  @if(REPORTED) estimates[at(SCORE, model)] = divergence();
}
