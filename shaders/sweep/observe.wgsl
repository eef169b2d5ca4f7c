// Adds up each sample's parts, and records its exact means and observables. Twin of src/methods/score.ts.

import constants::{N, THREADS, OBSERVABLES, OBSERVABLE_CODES};
import package::enumerate::shape::{MOMENT_QUADS, PARTS, recordOf};
import package::common::buffers::{MISSING, at, batch, columns, partials, tallies, truths, weightings};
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

// Returns the denominator of Err.
@if(SCORED)
fn recordMeans(model: u32, total: f32) -> f32 {
  let zeroMeans = batch.zeroMeans > 0;
  var size = 0.0;
  for (var quad = 0u; quad < MOMENT_QUADS; quad++) {
    let means = select(sumParts(model, 1 + quad) / total, vec4f(), zeroMeans);
    for (var k = 0u; k < 4; k++) {
      if 4 * quad + k < N {
        truths[at(4 * quad + k, model)] = means[k];
        size += abs(means[k]);
      }
    }
  }
  return select(size, f32(N), zeroMeans);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let model = id.x;
  if model >= batch.count {
    return;
  }
  let w = weightings[model];
  let peak = peakOf(w.low, w.high);
  let valid = peak.bracket > 0;
  if !valid {
    atomicAdd(&tallies[0], 1);
  }

  var totals = vec2f(1, 0);
  @if(WEIGHTED) totals = sumParts(model, 0).xy;
  @if(SCORED) truths[at(N, model)] = select(0, recordMeans(model, totals.x), valid);

  // In the order of the table of observables. The terms include β, and energies are of H = −E without it.
  let values = array(
    peak.logWeight + log(totals.x),
    -(w.high + totals.y / totals.x) / batch.beta,
    -select(w.low, w.high, batch.beta > 0) / batch.beta,
    peak.offset,
  );
  for (var k = 0u; k < OBSERVABLES; k++) {
    columns[at(k, model)] = select(MISSING, bitcast<u32>(values[OBSERVABLE_CODES[k]]), valid);
  }
}
