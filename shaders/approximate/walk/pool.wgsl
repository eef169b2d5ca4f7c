// The chains' common answer, with a workgroup for each model. Twin of src/methods/approximate/pool.ts.

import constants::{N, THREADS, STEPS, BURN_IN, CHAINS, REPLICAS, QUANTILE, DISCORD, DISCORD_IN_ONE, SLOW_SHARE, DRIFT};
import package::approximate::walk::walker::{placeOf, recordAt};
import package::common::buffers::{ERRORS, HIGHEST, SCORE, STATUS, at, estimates, notes, problems, records, statusOf};
import package::common::reduce::{ADD, reduce};

const KEPT = f32(STEPS - BURN_IN);
const RESOLUTION = 1 / (f32(CHAINS) * KEPT);

var<workgroup> agree: u32;

struct Spread {
  mean: f32,
  // The variance of the chains' means, what their own halves account for, and how far they reach above and below.
  between: f32,
  noise: f32,
  reach: vec2f,
  // The mean difference between the halves.
  drift: f32,
}

fn spreadOf(model: u32, i: u32) -> Spread {
  var means: array<f32, CHAINS>;
  var spread = Spread(0, 0, RESOLUTION * RESOLUTION, vec2f(), 0);
  for (var chain = 0u; chain < CHAINS; chain++) {
    var halves = vec2f();
    for (var k = 0u; k < REPLICAS; k++) {
      halves += notes[placeOf(model, chain * REPLICAS + k, i)] / KEPT;
    }
    means[chain] = halves.x + halves.y;
    spread.mean += means[chain] / f32(CHAINS);
    spread.drift += (halves.x - halves.y) / f32(CHAINS);
    spread.noise += (halves.x - halves.y) * (halves.x - halves.y) / f32(CHAINS);
  }
  for (var chain = 0u; chain < CHAINS; chain++) {
    let gap = means[chain] - spread.mean;
    spread.between += gap * gap / f32(CHAINS - 1);
    spread.reach = max(spread.reach, vec2f(gap, -gap));
  }
  return spread;
}

fn isSlow(spread: Spread) -> bool {
  return spread.between > DISCORD_IN_ONE * spread.noise;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let model = workgroup.x;
  var sums = vec4f();
  for (var i = thread; i < N; i += THREADS) {
    let spread = spreadOf(model, i);
    sums += vec4f(spread.between, spread.noise, f32(isSlow(spread)), spread.drift * spread.drift);
  }
  sums = reduce(thread, sums, ADD);
  if thread == 0 {
    agree = u32(sums.x <= DISCORD * sums.y && sums.w <= DRIFT * sums.y && sums.z <= SLOW_SHARE * f32(N));
    var energy = 0.0;
    var highest = -3e38;
    for (var walker = 0u; walker < CHAINS * REPLICAS; walker++) {
      let kept = records[recordAt(model, walker)].kept;
      energy += kept.z * RESOLUTION;
      highest = max(highest, kept.w);
    }
    let problem = problems[model];
    estimates[at(STATUS, model)] = statusOf(agree == 1, problem.peak + problem.r * max(highest - problem.top, 0) <= 0);
    estimates[at(SCORE, model)] = energy;
    estimates[at(HIGHEST, model)] = highest;
  }
  let trusted = workgroupUniformLoad(&agree) == 1;
  for (var i = thread; i < N; i += THREADS) {
    let spread = spreadOf(model, i);
    estimates[at(i, model)] = clamp(spread.mean, -1, 1);
    let bar = QUANTILE * sqrt(spread.between / f32(CHAINS)) + 2 * abs(spread.reach.x - spread.reach.y) / f32(CHAINS);
    estimates[at(ERRORS + i, model)] = RESOLUTION + select(max(spread.reach.x, spread.reach.y), bar, trusted && !isSlow(spread));
  }
}
