// The energies of a factor model's states, a row at a time. Twin of src/devices/cpu/factor-tile.ts.
//
// A workgroup takes one part, and each thread one of its lanes. src/methods/enumerate/tiling.ts explains the tables.

import constants::COLUMNS;
import package::common::buffers::{maps, partStarts, terms, tiling};
import package::common::energy::{Energy, fromWords};

alias Row = array<Energy, COLUMNS>;

// WGSL has no dependable infinity, so the host marks a forbidden entry with a value that no sum can reach.
@if(!EXACT)
fn isAllowed(energy: Energy) -> bool {
  @if(FORBIDS) return energy > -1e29;
  @if(!FORBIDS) return true;
}

@if(EXACT)
fn isAllowed(energy: Energy) -> bool {
  @if(FORBIDS) return energy.x != -0x7fffffff;
  @if(!FORBIDS) return true;
}

@if(!EXACT)
fn plus(a: Energy, b: Energy) -> Energy {
  return a + b;
}

// Carries at once, since there is no limit to the number of tables.
@if(EXACT)
fn plus(a: Energy, b: Energy) -> Energy {
  let low = a.y + b.y;
  return vec2i(select(-0x7fffffff, a.x + b.x + (low >> 22), isAllowed(a) && isAllowed(b)), low & 0x3fffff);
}

struct Tile {
  // Where its part's entries of `partStarts` begin, and its step's and lane's places in each table's map.
  part: u32,
  step: u32,
  lane: u32,
  columns: Row,
  // The tables that depend on neither the column nor the row, less the origin.
  outer: Energy,
}

fn mapOf(table: u32) -> u32 {
  return table * (1 + tiling.sizes.y + tiling.sizes.z + tiling.sizes.w);
}

fn startOf(tile: ptr<function, Tile>, table: u32, row: u32) -> u32 {
  let map = mapOf(table);
  return partStarts[tile.part + table] + maps[map + 1 + row] + maps[map + tile.step] + maps[map + tile.lane];
}

// Adds a row of each of the tables from `first` up to `end`.
fn addTables(energies: ptr<function, Row>, tile: ptr<function, Tile>, first: u32, end: u32, row: u32) {
  for (var table = first; table < end; table++) {
    let start = startOf(tile, table, row);
    let stride = maps[mapOf(table)];
    for (var column = 0u; column < COLUMNS; column++) {
      energies[column] = plus(energies[column], terms[start + column * stride]);
    }
  }
}

fn addEntries(energy: Energy, tile: ptr<function, Tile>, first: u32, end: u32, row: u32) -> Energy {
  var sum = energy;
  for (var table = first; table < end; table++) {
    sum = plus(sum, terms[startOf(tile, table, row)]);
  }
  return sum;
}

fn loadTile(part: u32, step: u32, lane: u32) -> Tile {
  let steps = 1 + tiling.sizes.y;
  var tile = Tile(part * tiling.ends.w, steps + step, steps + tiling.sizes.z + lane, Row(), Energy());
  var columns: Row;
  addTables(&columns, &tile, tiling.ends.x, tiling.ends.y, 0);
  tile.columns = columns;
  tile.outer = addEntries(-fromWords(tiling.origin), &tile, tiling.ends.z, tiling.ends.w, 0);
  return tile;
}

fn loadRow(tile: ptr<function, Tile>, row: u32) -> Row {
  let ofRow = addEntries(tile.outer, tile, tiling.ends.y, tiling.ends.z, row);
  var energies: Row;
  for (var column = 0u; column < COLUMNS; column++) {
    energies[column] = plus(tile.columns[column], ofRow);
  }
  addTables(&energies, tile, 0, tiling.ends.x, row);
  return energies;
}
