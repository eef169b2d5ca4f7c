// How a model's 2^N states are dealt out. From the lowest, a state's bits are its
//   column and row   within a tile, whose columns a thread keeps in registers;
//   step             the tiles that a thread takes in turn;
//   lane             the threads that share a part;
//   part             the workgroups that share a model.
// Small models have few lanes, and then several of them share a workgroup. src/devices/gpu/shape.ts
// chooses the numbers of bits.

import constants::{N, COLUMN_BITS, ROW_BITS, STEP_BITS, LANE_BITS, PART_BITS, RECORD, THREADS};
import package::common::buffers::batch;

const TILE_BITS = COLUMN_BITS + ROW_BITS;
// The spins that vary within a thread.
const OWN_BITS = TILE_BITS + STEP_BITS;
const COLUMNS = 1u << COLUMN_BITS;
const ROWS = 1u << ROW_BITS;
const STEPS = 1u << STEP_BITS;
const LANES = 1u << LANE_BITS;
const PARTS = 1u << PART_BITS;
const SLOTS = THREADS / LANES;

// A part's record is RECORD entries of `partials`. The first holds Σ w, Σ w·d, minus its lowest energy and its highest.
// Then come Σ w·x_i in fours, with PAIRED Σ w·x_i·x_j in fours, with MAGNETIC Σ w·|M|, Σ w·M² and Σ w·M⁴, and last
// with THERMAL all four totals.
const MOMENT_QUADS = (N + 3) / 4;

// For j < i.
fn pairIndex(i: u32, j: u32) -> u32 {
  return i * (i + 1) / 2 - i + j;
}

// A thread's place in the work.
struct Seat {
  thread: u32,
  // Which of the workgroup's models it serves.
  slot: u32,
  lane: u32,
  model: u32,
  part: u32,
  // Threads past the batch's end must still reach the barriers, so they shadow the last model.
  spare: bool,
}

fn seatOf(workgroup: u32, thread: u32) -> Seat {
  let slot = thread / LANES % SLOTS;
  let job = workgroup * SLOTS + slot;
  return Seat(thread, slot, thread % LANES, min(job / PARTS, batch.count - 1), job % PARTS, job / PARTS >= batch.count);
}

// The first state of a thread's tile.
fn tileState(seat: Seat, step: u32) -> u32 {
  return (((seat.part << LANE_BITS) | seat.lane) * STEPS + step) << TILE_BITS;
}

fn recordOf(model: u32, part: u32) -> u32 {
  return (model * PARTS + part) * RECORD;
}
