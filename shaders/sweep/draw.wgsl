// Draws each sample's fields and couplings, times β, into `terms` or with SQUARE into `graphs`.
// Twin of src/models/ensemble.ts.

import constants::{N, THREADS, LANES, FIELDS, COUPLINGS};
import package::approximate::graph::{bestAt, couplingAt, fieldAt};
import package::common::buffers::{at, batch, graphsOut, problems, termPlane, termsOut};
import package::common::energy::spin;
import package::common::random::{normalBlock, sampleOf};

const PAIRS = N * (N - 1) / 2;

fn putField(model: u32, i: u32, field: f32) {
  @if(!SQUARE) termsOut[at(termPlane(i, i), model)] = field;
  @if(SQUARE) {
    graphsOut[fieldAt(model, i)] = field;
    graphsOut[couplingAt(model, i, i)] = 0;
    @if(ENUMERATED) graphsOut[bestAt(model, i)] = spin(problems[model].best, i);
  }
}

fn putCoupling(model: u32, i: u32, j: u32, coupling: f32) {
  @if(!SQUARE) termsOut[at(termPlane(i, j), model)] = coupling;
  @if(SQUARE) {
    graphsOut[couplingAt(model, i, j)] = coupling;
    graphsOut[couplingAt(model, j, i)] = coupling;
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let model = id.x / LANES;
  if model >= batch.count {
    return;
  }
  let sample = sampleOf(model);
  for (var first = 4 * (id.x % LANES); first < batch.n; first += 4 * LANES) {
    let normals = normalBlock(sample, FIELDS, first / 4);
    for (var k = 0u; k < 4; k++) {
      if first + k < N {
        putField(model, first + k, batch.fieldSd * normals[k]);
      }
    }
  }
  for (var first = 4 * (id.x % LANES); first < PAIRS; first += 4 * LANES) {
    let normals = normalBlock(sample, COUPLINGS, first / 4);
    // Never past the pair's own row, whatever the rounding, and at most one short of it.
    var i = max(u32(sqrt(2 * f32(first))), 1);
    var j = first - i * (i - 1) / 2;
    for (var k = 0u; k < 4; k++) {
      if j >= i {
        j -= i;
        i++;
      }
      if i < N {
        putCoupling(model, i, j, batch.mu + batch.sd * normals[k]);
      }
      j++;
    }
  }
  @if(!SQUARE) termsOut[at(termPlane(N, 0), model)] = 0;
}
