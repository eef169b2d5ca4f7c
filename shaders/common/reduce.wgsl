import constants::{LANE_BITS, THREADS};

var<workgroup> exchange: array<vec4f, THREADS>;

const ADD = 0u;
// Adds the first two values and keeps the larger of the last two.
const ADD_AND_MAX = 1u;
// Keeps the larger of the last two values, and the first two from the side with the larger last one.
const LOCATE_MAX = 2u;

fn combine(a: vec4f, b: vec4f, how: u32) -> vec4f {
  if how == ADD {
    return a + b;
  }
  return vec4f(select(select(a.xy, b.xy, b.w > a.w), a.xy + b.xy, how == ADD_AND_MAX), max(a.zw, b.zw));
}

// Combines a value from each lane of a part, always in the same order. Lane 0 gets the result.
fn reduce(thread: u32, value: vec4f, how: u32) -> vec4f {
  const LANES = 1u << LANE_BITS;
  let lane = thread % LANES;
  var result = value;
  for (var half = LANES / 2; half > 0; half /= 2) {
    // A lane writes its own entry once, in the round in which it drops out.
    if lane >= half && lane < 2 * half {
      exchange[thread] = result;
    }
    workgroupBarrier();
    if lane < half {
      result = combine(result, exchange[thread + half], how);
    }
  }
  workgroupBarrier();
  return result;
}
