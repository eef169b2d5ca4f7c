"""The α-projection of a batch of dense models in JAX: draw, 16 runs each until at rest, and keep the lowest G.

usage: python3 projection_jax.py N BATCH
Two forms are timed. "blocked" is alphafield's coordinate descent, with a matrix product for each 16 spins and their
updates unrolled for XLA to fuse. "together" moves all spins at once, halfway, with one product a step.
"""
import sys
import time
from functools import partial

import jax
import jax.numpy as jnp
from jax import lax

jax.config.update("jax_default_matmul_precision", "highest")
N, BATCH = int(sys.argv[1]), int(sys.argv[2])
ALPHA, RUNS, STEPS, AT_REST, BLOCK = 0.99, 16, 500, 1e-6, 16
R = (1 - ALPHA) / 2
T = 1 - R


def best_field(f, m, bracket):
    return jnp.arctanh(R * f / (bracket - R * f * m)) / R


@partial(jax.jit, static_argnums=1)
def project(key, form):
    keys = jax.random.split(key, 3)
    upper = jnp.triu(jax.random.normal(keys[0], (BATCH, N, N)), 1) / N**0.5
    J = upper + upper.transpose(0, 2, 1)
    h = jax.random.normal(keys[1], (BATCH, N, 1))
    start = jax.random.uniform(keys[2], (BATCH, N, RUNS), minval=-1, maxval=1).at[:, :, 0].set(0)

    def local(m):
        f = h + J @ m
        return f, 1 + 0.5 * R * (m * (f + h)).sum(1, keepdims=True)

    def together(m, _):
        f, bracket = local(m)
        return (m + jnp.tanh(T * best_field(f, m, bracket))) / 2, bracket

    def block(index, state):
        m, bracket = state
        rows, fields, old = (lax.dynamic_slice_in_dim(each, index * BLOCK, BLOCK, 1) for each in (J, h, m))
        inner = lax.dynamic_slice_in_dim(rows, index * BLOCK, BLOCK, 2)
        pulled, changes = fields + rows @ m, []
        for k in range(BLOCK):
            f = pulled[:, k : k + 1] + sum(inner[:, k, j, None, None] * changes[j] for j in range(k))
            changes.append(jnp.tanh(T * best_field(f, old[:, k : k + 1], bracket)) - old[:, k : k + 1])
            bracket += R * changes[k] * f
        return lax.dynamic_update_slice_in_dim(m, old + jnp.concatenate(changes, 1), index * BLOCK, 1), bracket

    def step(state):
        count, m, bracket, _ = state
        new, bracket = together(m, bracket) if form == "together" else lax.fori_loop(0, N // BLOCK, block, (m, bracket))
        return count + 1, new, bracket, abs(new - m).max()

    steps, m, _, _ = lax.while_loop(lambda s: (s[0] < STEPS) & (s[3] > AT_REST), step, (0, start, local(start)[1], 1.0))
    f, bracket = local(m)
    u = best_field(f, m, bracket)
    entropy = (jnp.logaddexp(T * u, -T * u) - T * jnp.logaddexp(u, -u)).sum(1, keepdims=True)
    eta = jnp.tanh(jnp.take_along_axis(u, (jnp.log(bracket) + entropy).argmax(2)[..., None], 2))
    return (eta**2).mean(), steps


for form in ("blocked", "together"):
    run = project.lower(jax.random.key(0), form).compile()
    jax.block_until_ready(run(jax.random.key(0)))
    begin = time.perf_counter()
    q, steps = jax.block_until_ready(run(jax.random.key(1)))
    print(f"jax projection {form} {BATCH / (time.perf_counter() - begin):.3g} samples/s qEA={q:.4f} steps={steps}")
