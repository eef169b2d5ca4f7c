// A pass over a dense model, a block of spins at a time. All threads find the block's local fields, as a matrix product.
// Then a thread for each walker takes the block's spins in turn.

import constants::{N, ROW, THREADS, WALKERS, BLOCK};
import modules::method::visit;
import package::approximate::graph::{bestAt, couplingAt, entry, fieldAt};
import package::approximate::walk::walker::{PLACE, Site, WALK, effectOf, me, model, placeOf, walker};
import package::common::buffers::{graphs, notes, valueQuads};

const QUADS = WALKERS / 4;

// A thread multiplies for four spins and four walkers, over its slice of the other spins.
const TILES = BLOCK / 4 * QUADS;
const SLICES = THREADS / TILES;

var<workgroup> products: array<array<array<vec4f, QUADS>, BLOCK>, SLICES>;
var<workgroup> blockValues: array<array<f32, WALKERS>, BLOCK>;
var<workgroup> fieldsAndBest: array<vec2f, BLOCK>;
// Each spin's couplings to those after it in the block, from the next one on.
var<workgroup> onward: array<array<f32, BLOCK>, BLOCK>;

fn firstQuad() -> u32 {
  return placeOf(model, walker / WALKERS * WALKERS, 0) / 4;
}

fn multiply(thread: u32, first: u32) {
  let spins = thread % (BLOCK / 4);
  let quad = thread / (BLOCK / 4) % QUADS;
  let slice = thread / TILES;
  let ofCouplings = couplingAt(model, slice, first) / 4 + spins;
  let ofValues = firstQuad() + slice * QUADS + quad;
  var sums: array<vec4f, 4>;
  // Several reads are under way at once, which hides the memory's latency.
  const AHEAD = 8u;
  for (var run = 0u; run < (N + SLICES * AHEAD - 1) / (SLICES * AHEAD); run++) {
    for (var k = 0u; k < AHEAD; k++) {
      let j = (run * AHEAD + k) * SLICES;
      if N % (SLICES * AHEAD) == 0 || j + slice < N {
        let couplings = graphs[ofCouplings + j * (ROW / 4)];
        let others = valueQuads[ofValues + j * QUADS];
        for (var spin = 0u; spin < 4; spin++) {
          sums[spin] += couplings[spin] * others;
        }
      }
    }
  }
  for (var spin = 0u; spin < 4; spin++) {
    products[slice][4 * spins + spin][quad] = sums[spin];
  }
}

fn loadBlock(thread: u32, first: u32, kind: u32) {
  for (var k = thread; k < BLOCK * QUADS; k += THREADS) {
    let four = valueQuads[firstQuad() + first * QUADS + k];
    for (var lane = 0u; lane < 4; lane++) {
      blockValues[k / QUADS][k % QUADS * 4 + lane] = four[lane];
    }
  }
  if thread < BLOCK {
    fieldsAndBest[thread] = vec2f(entry(fieldAt(model, first + thread)), entry(bestAt(model, first + thread)));
  }
  for (var turn = 0u; turn < BLOCK * BLOCK / THREADS; turn++) {
    let k = (turn * THREADS + thread) / BLOCK;
    let later = k + 1 + thread % BLOCK;
    onward[k][thread % BLOCK] = select(0, entry(couplingAt(model, first + k, first + later % BLOCK)), kind == WALK);
  }
}

fn storeBlock(thread: u32, first: u32) {
  for (var k = thread; k < BLOCK * QUADS; k += THREADS) {
    let row = &blockValues[k / QUADS];
    let lane = k % QUADS * 4;
    valueQuads[firstQuad() + first * QUADS + k] = vec4f(row[lane], row[lane + 1], row[lane + 2], row[lane + 3]);
  }
}

fn walkBlock(lane: u32, first: u32, round: u32, kind: u32) {
  // The spin in hand is always first, so that these stay in registers although the loop over the spins is rolled.
  var locals: array<f32, BLOCK>;
  for (var k = 0u; k < BLOCK; k++) {
    for (var slice = 0u; slice < SLICES; slice++) {
      locals[k] += products[slice][k][lane / 4][lane % 4];
    }
  }
  var ahead = notes[placeOf(model, walker, first)];
  var totals = vec4f(0, 0, 0, me.totals[0].w);
  for (var k = 0u; k < min(BLOCK, N - first); k++) {
    let i = first + k;
    let site = Site(i, blockValues[k][lane], ahead, locals[0], fieldsAndBest[k].x, fieldsAndBest[k].y);
    ahead = notes[placeOf(model, walker, min(i + 1, N - 1))];
    let next = visit(round, site, me.totals[0].xy + totals.xy);
    totals = vec4f(totals.xy + effectOf(kind, site, next), totals.z + next.term, max(totals.w, next.size));
    blockValues[k][lane] = next.value;
    notes[placeOf(model, walker, i)] = next.notes;
    let change = select(0, next.value - site.value, kind == WALK);
    for (var j = 0u; j < BLOCK - 1; j++) {
      locals[j] = locals[j + 1] + change * onward[k][j];
    }
  }
  me.totals[0] = vec4f(me.totals[0].xyz + totals.xyz, totals.w);
}

fn traverse(thread: u32, round: u32, kind: u32) {
  for (var first = 0u; first < N; first += BLOCK) {
    loadBlock(thread, first, kind);
    if kind != PLACE {
      multiply(thread, first);
    }
    workgroupBarrier();
    if thread < WALKERS {
      walkBlock(thread, first, round, kind);
    }
    workgroupBarrier();
    storeBlock(thread, first);
    storageBarrier();
    workgroupBarrier();
  }
}
