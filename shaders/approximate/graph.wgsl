// Where a model's terms are in `graphs` and `links`. src/devices/gpu/approximate/layout.ts packs them.
//
// A model has a row of fields, a row for its best state, and then its couplings: with DENSE a row for each spin, and
// otherwise one for each slot. Its links are where each spin's slots start, their neighbours, and an order of the spins
// in which no block holds two neighbours.

import constants::{N, ROW, SLOTS, LINKS};
import package::common::buffers::{graphs, links};

const GRAPH = 2 * ROW + SLOTS;

fn fieldAt(model: u32, i: u32) -> u32 {
  return model * GRAPH + i;
}

fn bestAt(model: u32, i: u32) -> u32 {
  return model * GRAPH + ROW + i;
}

fn couplingAt(model: u32, i: u32, j: u32) -> u32 {
  return model * GRAPH + (2 + i) * ROW + j;
}

fn entry(index: u32) -> f32 {
  return graphs[index / 4][index % 4];
}

struct Link {
  neighbour: u32,
  coupling: f32,
  // Unique within the model.
  slot: u32,
}

// The range of k in `linkOf`.
fn linksOf(model: u32, i: u32) -> vec2u {
  @if(DENSE) return vec2u(0, N);
  @if(!DENSE) return vec2u(links[model * LINKS + i], links[model * LINKS + i + 1]);
}

// A matrix is read by columns, so that neighbouring threads read neighbouring addresses.
fn linkOf(model: u32, i: u32, k: u32) -> Link {
  @if(DENSE) return Link(k, entry(couplingAt(model, k, i)), k * ROW + i);
  @if(!DENSE) return Link(links[model * LINKS + N + 1 + k], entry(couplingAt(model, 0, k)), k);
}

// N where a block has room to spare.
fn ordered(model: u32, k: u32) -> u32 {
  return links[model * LINKS + N + 1 + SLOTS + k];
}
