// Counts a factor model's states by energy, in exact arithmetic. Twin of src/devices/cpu/sum-parts.ts.

import constants::{COLUMNS, THREADS};
import package::common::buffers::{tallies, tiling};
import package::factors::tile::{isAllowed, loadRow, loadTile};

// Few bins mean many threads on each, so the first ones are counted in the workgroup's own memory.
const LOCAL_BINS = 4096u;

var<workgroup> local: array<atomic<u32>, LOCAL_BINS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var step = 0u; step < select(0, tiling.sizes.z, lane < tiling.sizes.w); step++) {
    var tile = loadTile(workgroup.x, step, lane);
    for (var row = 0u; row < tiling.sizes.y; row++) {
      let energies = loadRow(&tile, row);
      for (var column = 0u; column < COLUMNS; column++) {
        // A state below the origin wraps round to a bin that is too large.
        let bin = u32(energies[column].x >> tiling.shift);
        if isAllowed(energies[column]) && bin < tiling.bins {
          if bin < LOCAL_BINS {
            atomicAdd(&local[bin], 1);
          } else {
            atomicAdd(&tallies[bin], 1);
          }
        }
      }
    }
  }
  workgroupBarrier();
  for (var bin = lane; bin < min(tiling.bins, LOCAL_BINS); bin += THREADS) {
    atomicAdd(&tallies[bin], atomicLoad(&local[bin]));
  }
}
