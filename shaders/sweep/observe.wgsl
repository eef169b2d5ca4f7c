// Records each sample's true means and its observables, from its parts or from the reference method's estimate.
// Twin of src/methods/score.ts.

import constants::{N, THREADS, OBSERVABLES, OBSERVABLE_CODES, KNOWN};
import package::enumerate::shape::{PARTS, recordOf};
import package::common::buffers::{
  DIVERGED, ERRORS, MISSING, SCORE, STATUS, at, batch, columns, estimates, partials, tallies, truths, weightings
};
import package::sweep::peak::peakOf;

// In two levels, since a long running sum loses float32's accuracy.
@if(WEIGHTED)
fn sumParts(model: u32, quad: u32) -> vec4f {
  const RUN = min(PARTS, 32);
  var sum = vec4f();
  for (var first = 0u; first < PARTS; first += RUN) {
    var run = vec4f();
    for (var k = 0u; k < RUN; k++) {
      run += partials[recordOf(model, first + k) + quad];
    }
    sum += run;
  }
  return sum;
}

// Returns Σ η, Σ |η|, Σ η² and the sum of the error bars.
@if(MEANS)
fn recordMeans(model: u32, total: f32) -> vec4f {
  var sums = vec4f();
  for (var quad = 0u; quad < (N + 3) / 4; quad++) {
    @if(ENUMERATED) let means = sumParts(model, 1 + quad) / total;
    for (var k = 0u; k < 4; k++) {
      let i = 4 * quad + k;
      if i < N {
        @if(ENUMERATED) let found = means[k];
        @if(!ENUMERATED) let found = estimates[at(i, model)];
        let mean = select(found, 0, batch.zeroMeans > 0);
        truths[at(i, model)] = mean;
        sums += vec4f(mean, abs(mean), mean * mean, 0);
        @if(SAMPLED) sums.w += select(estimates[at(ERRORS + i, model)], 0, batch.zeroMeans > 0);
      }
    }
  }
  return sums;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let model = id.x;
  if model >= batch.count {
    return;
  }
  let w = weightings[model];
  let peak = peakOf(w.low, w.high);
  var valid = peak.bracket > 0;
  var totals = vec2f(1, 0);
  @if(WEIGHTED) totals = sumParts(model, 0).xy;
  var energy = w.high + totals.y / totals.x;
  @if(ESTIMATED) {
    valid = valid && estimates[at(STATUS, model)] != DIVERGED;
    energy = estimates[at(SCORE, model)];
  }
  if !valid {
    atomicAdd(&tallies[0], 1);
  }

  var sums = vec4f();
  @if(MEANS) sums = recordMeans(model, totals.x);
  let size = select(sums.y, f32(N), batch.zeroMeans > 0);
  @if(MEANS) truths[at(N, model)] = select(0, size, valid);

  // In the order of the table of observables. The terms include β, and energies are of H = −E without it.
  let values = array(
    peak.logWeight + log(totals.x),
    -energy / batch.beta,
    -select(w.low, w.high, batch.beta > 0) / batch.beta,
    peak.offset,
    sums.x / f32(N),
    sums.z / f32(N),
    sums.w / max(size, 1e-30),
  );
  for (var k = 0u; k < OBSERVABLES; k++) {
    let code = OBSERVABLE_CODES[k];
    columns[at(k, model)] = select(MISSING, bitcast<u32>(values[code]), valid && ((KNOWN >> u32(code)) & 1) == 1);
  }
}
