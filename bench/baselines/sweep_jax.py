"""One cell of the Figure 1 sweep in JAX: draw, enumerate, Algorithm A (15 x 30 steps), Algorithm B (90 steps).

usage: python3 sweep_jax.py [SAMPLES] [N]
Two layouts are timed: batched matrix products, and the sample axis last so that XLA fuses each step.
"""
import sys
import time
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_default_matmul_precision", "highest")
N = int(sys.argv[2]) if len(sys.argv) > 2 else 10
ALPHA, MU, SD, FLOOR = 0.3, 0.0, 0.5**0.5, 1.0
R = (1 - ALPHA) / 2
T = 1 - R
X = (1 - 2 * ((np.arange(2**N)[:, None] >> np.arange(N)) & 1)).astype("f4")
I, K = np.triu_indices(N, 1)
STEP = np.tile([1.0, 6.0, 11.0], 5).astype("f4")[:, None, None]


def log2cosh(x):
    return jnp.logaddexp(x, -x)


@partial(jax.jit, static_argnums=(1, 2))
def cell(key, samples, layout):
    keys = jax.random.split(key, 4)
    upper = MU + SD * jax.random.normal(keys[0], (len(I), samples))
    h = jax.random.normal(keys[1], (N, samples))
    J = jnp.zeros((N, N, samples)).at[I, K].set(upper).at[K, I].set(upper)
    energy = (X[:, I] * X[:, K]) @ upper + X @ h
    base = FLOOR - R * energy.min(0)
    w = (base + R * energy) ** (1 / R)
    exact = X.T @ w / w.sum(0)

    def local(m):
        if layout == "matmul":
            f = h + jnp.einsum("ijs,rjs->ris", J, m)
        else:
            f = h + sum(J[:, j] * m[:, j, None] for j in range(N))
        return f, base + 0.5 * R * (m * (f + h)).sum(1, keepdims=True)

    def descend(_, u):
        m = jnp.tanh(T * u)
        f, bracket = local(m)
        return u - STEP / R * (jnp.tanh(u) - m - (1 - m * m) * R * f / bracket)

    def callen(_, m):
        f, bracket = local(m)
        rest = bracket - R * m * f
        return 1 - 2 / (1 + ((rest + R * f) / (rest - R * f)) ** (1 / R))

    def start(key, runs):
        return jax.random.uniform(key, (runs, N, samples), minval=-0.1, maxval=0.1)

    u = jax.lax.fori_loop(0, 30, descend, start(keys[2], 15))
    score = jnp.log(local(jnp.tanh(T * u))[1]) + (log2cosh(T * u) - T * log2cosh(u)).sum(1, keepdims=True)
    a = jnp.tanh(jnp.take_along_axis(u, score.argmax(0)[None], 0)[0])
    b = jax.lax.fori_loop(0, 90, callen, start(keys[3], 1))[0]
    return [(abs(exact - m).sum(0) / abs(exact).sum(0)).mean() for m in (a, b)]


total = int(sys.argv[1]) if len(sys.argv) > 1 else 2**20
for layout in ("matmul", "fused"):
    # A batch holds 2^N energies a sample, so it shrinks as N grows.
    for batch in sorted({min(total, size, 2 ** (30 - N)) for size in (2**14, 2**18)}):
        jax.block_until_ready(cell(jax.random.key(0), batch, layout))
        begin = time.perf_counter()
        errors = np.mean([cell(jax.random.key(i), batch, layout) for i in range(total // batch)], 0)
        rate = total / (time.perf_counter() - begin)
        print(f"jax sweep {layout} batch={batch} {rate:.3g} samples/s errA={errors[0]:.4f} errB={errors[1]:.4f}")
