// What the mean-field methods share when they walk. A walker is a run, its values are the means m at which the bracket is
// taken, and its notes are u and the local field. Each method ends with the same three rounds, after which its record
// keeps its score, whether it is inside the support, and how far one more update would move its means.

import constants::{N, RUNS, PURPOSE};
import package::approximate::site::{bestField, entropyTerm, escortMean, problem, scoreOf};
import package::approximate::walk::walker::{MEASURE, Move, PLACE, Site, me, model, walker};
import package::common::buffers::problems;
import package::common::elementary::fineTanh;
import package::common::random::{coarseUniform, randomBlock};

const CLOSING_ROUNDS = 3u;

var<private> startWords: vec4u;

// Spare walkers shadow the last run.
fn run() -> u32 {
  return min(walker, RUNS - 1);
}

// Uniform in ±1. A dense pass takes the spins in order, so one block of words serves eight.
fn randomStart(i: u32) -> f32 {
  @if(DENSE) let stale = i % 8 == 0;
  @if(!DENSE) let stale = true;
  if stale {
    startWords = randomBlock(problem.sample, PURPOSE, run() * ((N + 7) / 8) + i / 8);
  }
  return coarseUniform(startWords, i % 8);
}

fn bracketAt(energies: vec2f) -> f32 {
  return problem.base + problem.r * (energies.x + energies.y);
}

fn loadProblem() {
  problem = problems[model];
}

fn noteField(site: Site) -> Move {
  return Move(site.value, vec2f(site.notes.x, site.local + site.field), 0, 0);
}

// Moves a start that lies outside the support to the best state.
fn enterSupport(site: Site, energies: vec2f) -> Move {
  return Move(select(site.best, site.value, bracketAt(energies) > 0), site.notes, 0, 0);
}

fn closingKind(round: u32) -> u32 {
  return select(MEASURE, PLACE, round == 1);
}

fn closingVisit(round: u32, site: Site, energies: vec2f) -> Move {
  if round != 1 {
    return noteField(site);
  }
  let u = site.notes.x;
  let residual = abs(fineTanh(bestField(site.notes.y, site.value, bracketAt(energies))) - fineTanh(u));
  return Move(escortMean(u), site.notes, entropyTerm(abs(u)), residual);
}

fn close(round: u32) {
  let totals = me.totals[0];
  if round == 1 {
    me.kept = vec4f(totals.z, f32(bracketAt(totals.xy) > 0), totals.w, 0);
  } else if round == 2 {
    me.kept.x = scoreOf(totals.x + totals.y, me.kept.x);
  }
}
