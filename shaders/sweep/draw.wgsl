// Draws each sample's fields and couplings, times β, into `terms` or with SQUARE into `graphs`.
// Twin of src/models/ensembles/ensemble.ts. With UPLOADED the host has filled `terms`, and this only copies them.

import constants::{N, THREADS, LANES, FIELDS, COUPLINGS, PATTERNS, PATTERN_COUNT, DIMENSIONS, SIDES};
import package::approximate::graph::{bestAt, couplingAt, fieldAt};
import package::common::buffers::{at, batch, graphsOut, problems, term, termPlane, termsOut};
import package::common::energy::spin;
import package::common::random::{normalBlock, randomBlock, sampleOf};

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

// For j < i.
@if(LATTICE)
fn isEdge(i: u32, j: u32) -> bool {
  var found = false;
  var stride = 1u;
  for (var axis = 0u; axis < DIMENSIONS; axis++) {
    let place = i / stride % SIDES[axis];
    found = found || (place > 0 && i - j == stride);
    @if(PERIODIC) found = found || (place == SIDES[axis] - 1 && i - j == place * stride);
    stride *= SIDES[axis];
  }
  return found;
}

// Σ ξ_i·ξ_j over the patterns, of which a block holds 128.
@if(HOPFIELD)
fn hebb(sample: vec2u, i: u32, j: u32) -> f32 {
  var differences = vec4u();
  for (var block = 0u; 128 * block < PATTERN_COUNT; block++) {
    let words = randomBlock(sample, PATTERNS, block * N + i) ^ randomBlock(sample, PATTERNS, block * N + j);
    for (var k = 0u; k < 4; k++) {
      let bits = clamp(i32(PATTERN_COUNT) - i32(128 * block + 32 * k), 0, 32);
      differences[k] += countOneBits(extractBits(words[k], 0, u32(bits)));
    }
  }
  return f32(PATTERN_COUNT) - 2 * f32(dot(differences, vec4u(1)));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let model = id.x / LANES;
  if model >= batch.count {
    return;
  }
  let sample = sampleOf(model);
  for (var first = 4 * (id.x % LANES); first < batch.n; first += 4 * LANES) {
    @if(!UPLOADED) let normals = normalBlock(sample, FIELDS, first / 4);
    for (var k = 0u; k < 4; k++) {
      if first + k < N {
        @if(!UPLOADED) putField(model, first + k, batch.fieldSd * normals[k]);
        @if(UPLOADED) putField(model, first + k, term(model, first + k, first + k));
      }
    }
  }
  for (var first = 4 * (id.x % LANES); first < PAIRS; first += 4 * LANES) {
    @if(GAUSSIAN) let disorder = normalBlock(sample, COUPLINGS, first / 4);
    @if(SIGN) let disorder = 2 * vec4f(randomBlock(sample, COUPLINGS, first / 4) >> vec4u(31)) - 1;
    // Never past the pair's own row, whatever the rounding, and at most one short of it.
    var i = max(u32(sqrt(2 * f32(first))), 1);
    var j = first - i * (i - 1) / 2;
    for (var k = 0u; k < 4; k++) {
      if j >= i {
        j -= i;
        i++;
      }
      if i < N {
        @if(GAUSSIAN || SIGN) var coupling = batch.mu + batch.sd * disorder[k];
        @if(HOPFIELD) var coupling = batch.mu + batch.sd * hebb(sample, i, j);
        @if(UPLOADED) var coupling = term(model, i, j);
        @if(LATTICE) coupling = select(0, coupling, isEdge(i, j));
        putCoupling(model, i, j, coupling);
      }
      j++;
    }
  }
  @if(!SQUARE) termsOut[at(termPlane(N, 0), model)] = 0;
}
