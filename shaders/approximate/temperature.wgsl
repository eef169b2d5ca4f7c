// The effective temperature of belief propagation. Twin of src/methods/approximate/temperature.ts.

import package::approximate::site::problem;

// Float32 cannot reach the CPU's.
const SETTLED = 1e-5;

// Not positive if there is none.
fn nextBeta(beta: f32, energy: f32) -> f32 {
  let r = problem.r;
  let base = problem.base;
  let response = max(energy / beta, 0);
  let y = r * beta * beta * response;
  let excess = 1 + r * y / (1 + y);
  let square = base * base + 4 * r * response * excess;
  if square < 0 || (base <= 0 && r * response == 0) {
    return 0;
  }
  return select((sqrt(square) - base) / (2 * r * response), 2 * excess / (base + sqrt(square)), base > 0);
}

fn firstBeta(variance: f32) -> f32 {
  return max(select(nextBeta(1, variance), 1 / problem.base, problem.r < 0), 0);
}

// Halfway to the next, or 0 if there is none.
fn adjusted(beta: f32, energy: f32) -> f32 {
  let next = nextBeta(beta, energy);
  return select(0, (beta + next) / 2, next > 0);
}
