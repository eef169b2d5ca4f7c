// The cumulant closure. `kept` gathers E's cumulants k2, k3 and k4, and `values` each spin's a2, a3 and a4.
// Twin of src/methods/approximate/spins/cumulant.ts.

import constants::{N, ROW, STRIP};
import package::approximate::graph::{bestAt, couplingAt, entry, fieldAt, linkOf, linksOf};
import package::approximate::site::problem;
import package::common::buffers::{STATUS, at, estimates, graphs, statusOf, values};
import package::common::elementary::{expm1Over, log1pOver};

// Three rounds multiply by J. Then each takes a strip of the columns of P = J·J.
const FINISH = 3 + (N + STRIP - 1) / STRIP;

fn proceeds(model: u32, round: u32, totals: vec4f, kept: ptr<function, vec4f>) -> bool {
  if round > 0 {
    *kept += select(vec4f(0, totals.xy, 0), vec4f(totals.x, 0, totals.y, 0), round == 1);
  }
  if round == FINISH + 1 {
    // One spin without an answer takes one more round, to give the best state.
    estimates[at(STATUS, model)] = statusOf(true, totals.z > 0);
    return totals.z > 0;
  }
  return round <= FINISH;
}

fn place(model: u32, vector: u32, i: u32) -> u32 {
  return (3 * model + vector) * ROW + i;
}

// Σ_j P_ij·J_ij and Σ_j P_ij² over a strip.
@if(DENSE)
fn loops(model: u32, i: u32, strip: u32) -> vec2f {
  var sums = vec2f();
  for (var first = strip * STRIP; first < min((strip + 1) * STRIP, N); first += 16) {
    var products = array<vec4f, 4>();
    for (var k = 0u; k < N; k++) {
      let coupling = entry(couplingAt(model, k, i));
      for (var quad = 0u; quad < 4; quad++) {
        products[quad] += coupling * graphs[couplingAt(model, k, first) / 4 + quad];
      }
    }
    for (var k = 0u; k < 16; k++) {
      if first + k < N {
        let product = products[k / 4][k % 4];
        sums += product * vec2f(entry(couplingAt(model, first + k, i)), product);
      }
    }
  }
  return sums;
}

// P_ij, by merging two sorted lists of neighbours.
@if(!DENSE)
fn twoSteps(model: u32, i: u32, j: u32) -> f32 {
  var own = linksOf(model, i);
  var other = linksOf(model, j);
  var sum = 0.0;
  while own.x < own.y && other.x < other.y {
    let a = linkOf(model, i, own.x);
    let b = linkOf(model, j, other.x);
    sum += select(0, a.coupling * b.coupling, a.neighbour == b.neighbour);
    own.x += u32(a.neighbour <= b.neighbour);
    other.x += u32(b.neighbour <= a.neighbour);
  }
  return sum;
}

// One strip covers all, and Σ_j P_ij² is a sum over the paths of two steps.
@if(!DENSE)
fn loops(model: u32, i: u32, strip: u32) -> vec2f {
  var sums = vec2f();
  let range = linksOf(model, i);
  for (var k = range.x; k < range.y; k++) {
    let near = linkOf(model, i, k);
    sums.x += near.coupling * twoSteps(model, i, near.neighbour);
    let onward = linksOf(model, near.neighbour);
    for (var l = onward.x; l < onward.y; l++) {
      let far = linkOf(model, near.neighbour, l);
      sums.y += near.coupling * far.coupling * twoSteps(model, i, far.neighbour);
    }
  }
  return sums;
}

// Returns the spin's shares of k2 and k4 in the first round, and of k3 and k4 after it.
fn multiply(model: u32, round: u32, i: u32) -> vec2f {
  let range = linksOf(model, i);
  // Σ J·v, Σ J², Σ J³·h and Σ J⁴.
  var sums = vec4f();
  for (var k = range.x; k < range.y; k++) {
    let link = linkOf(model, i, k);
    let square = link.coupling * link.coupling;
    let h = entry(fieldAt(model, link.neighbour));
    var value = h;
    if round > 0 {
      value = values[place(model, round - 1, link.neighbour)];
    }
    sums += vec4f(link.coupling * value, square, square * link.coupling * h, square * square);
  }
  let h = entry(fieldAt(model, i));
  let d = sums.y;
  if round == 0 {
    values[place(model, 0, i)] = sums.x;
    return vec2f(h * h + d / 2, 2 * sums.w + 12 * (sums.x * sums.x - d * h * h) - 6 * d * d - 2 * h * h * h * h);
  }
  let a2 = values[place(model, 0, i)];
  if round == 1 {
    values[place(model, 1, i)] = sums.x - h * (d + h * h / 3);
    return vec2f(3 * h * a2, 0);
  }
  values[place(model, 2, i)] = sums.x + 2 * sums.z / 3 - (d + h * h) * a2;
  return vec2f();
}

struct Rule {
  nodes: vec3f,
  chances: vec3f,
}

// The rule that has the four cumulants of E with the spin at s, or as large a fourth as three points allow.
fn ruleFor(s: f32, a: vec4f, k: vec4f) -> Rule {
  let c2 = max(k.x + 2 * s * a.y - a.x * a.x, 0);
  let c3 = k.y + 6 * (s * a.z - a.x * a.y) + 2 * s * a.x * a.x * a.x;
  let c4 = k.z + 24 * (s * a.w - a.x * a.z + s * a.x * a.x * a.y) - 12 * a.y * a.y - 6 * a.x * a.x * a.x * a.x;
  let sd = sqrt(c2);
  // Below this, rounding would decide the higher cumulants.
  let shape = select(vec2f(), vec2f(c3 / (c2 * sd), c4 / (c2 * c2)), c2 > 1e-3 * k.x);
  let width = sqrt(max(3 + shape.y - 0.75 * shape.x * shape.x, 1 + shape.x * shape.x / 4));
  let ends = shape.x / 2 + vec2f(width, -width);
  let chances = vec2f(1, -1) / (2 * width * ends);
  return Rule(s * a.x + sd * vec3f(0, ends), vec3f(max(1 - chances.x - chances.y, 0), chances));
}

// The mean weight relative to that at `top`, and the same less 1, which does not cancel when all weights are near 1.
fn weigh(rule: Rule, top: f32, peak: f32) -> vec2f {
  var sums = vec2f();
  for (var k = 0u; k < 3; k++) {
    let x = (rule.nodes[k] - top) / peak;
    let exponent = select(-80, max(x * log1pOver(problem.r * x), -80), problem.r * x > -1);
    sums += rule.chances[k] * vec2f(exp(exponent), exponent * expm1Over(exponent));
  }
  return sums;
}

// Returns whether the spin has an answer.
fn finish(model: u32, i: u32, cumulants: vec4f) -> bool {
  let a = vec4f(entry(fieldAt(model, i)), values[place(model, 0, i)], values[place(model, 1, i)], values[place(model, 2, i)]);
  let rules = array(ruleFor(1, a, cumulants), ruleFor(-1, a, cumulants));
  let top = max(rules[0].nodes.y, rules[1].nodes.y);
  let peak = problem.base + problem.r * top;
  let up = weigh(rules[0], top, peak);
  let down = weigh(rules[1], top, peak);
  let difference = select(up.x - down.x, up.y - down.y, up.x + down.x > 1);
  estimates[at(i, model)] = clamp(difference / (up.x + down.x), -1, 1);
  return peak > 0;
}

fn visit(model: u32, round: u32, i: u32, kept: vec4f) -> vec4f {
  if round < 3 {
    return vec4f(multiply(model, round, i), 0, 0);
  }
  if round < FINISH {
    let found = loops(model, i, round - 3);
    values[place(model, 2, i)] -= entry(fieldAt(model, i)) * found.x;
    return vec4f(found.x, 3 * found.y, 0, 0);
  }
  if round == FINISH {
    return vec4f(0, 0, f32(!finish(model, i, kept)), 0);
  }
  estimates[at(i, model)] = entry(bestAt(model, i));
  return vec4f();
}
