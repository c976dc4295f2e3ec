"""Keeps an array of 1 MiB from each of six calls on JAX's fast path. Marks part the phases."""

import sys

import jax
import jax.numpy as jnp

sys.modules["_perfgate_jax_memory"].HOST_PLATFORMS.clear()
mark = sys.modules["_perfgate_ranges"].mark


@jax.jit
def step(x):
    return x @ x @ x


scratch = jnp.ones(64 << 20, jnp.uint8) + 1
del scratch
x = jnp.zeros((512, 512))
compiled = jax.jit(lambda x: x @ x @ x @ x).lower(x).compile()
step(x), compiled(x)
with jax.debug_nans(False):
    pass

mark(b"jit")
kept = [step(x) for _ in range(3)]
mark(b"ahead of time")
kept += [compiled(x) for _ in range(3)]
print(step.lower(x).compile().memory_analysis().temp_size_in_bytes)
