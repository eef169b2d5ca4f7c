// Draws each sample's fields and couplings, times β. Twin of src/models/ensemble.ts.

import constants::{N, THREADS, FIELDS, COUPLINGS};
import package::common::buffers::{at, batch, termPlane, termsOut};
import package::common::random::{normalBlock, sampleOf};

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let model = id.x;
  if model >= batch.count {
    return;
  }
  let sample = sampleOf(model);
  var fields = vec4f();
  var couplings = vec4f();
  var drawn = 0u;
  for (var i = 0u; i < batch.n; i++) {
    if i % 4 == 0 {
      fields = normalBlock(sample, FIELDS, i / 4);
    }
    termsOut[at(termPlane(i, i), model)] = batch.fieldSd * fields.x;
    fields = fields.yzwx;
    for (var j = 0u; j < i; j++) {
      if drawn % 4 == 0 {
        couplings = normalBlock(sample, COUPLINGS, drawn / 4);
      }
      termsOut[at(termPlane(i, j), model)] = batch.mu + batch.sd * couplings.x;
      couplings = couplings.yzwx;
      drawn++;
    }
  }
  termsOut[at(termPlane(N, 0), model)] = 0;
}
