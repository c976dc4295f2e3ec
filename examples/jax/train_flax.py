"""Trains a Flax classifier on random features, for ever or for --steps. Nothing marks its steps."""

import argparse
import itertools

import jax
import numpy as np
import optax
from flax import nnx

BATCH, FEATURES, WIDTH, CLASSES = 4096, 512, 2048, 128


def make_model(layers: int) -> nnx.Sequential:
    rngs = nnx.Rngs(0)
    widths = [FEATURES] + [WIDTH] * layers
    parts = []
    for inputs, outputs in itertools.pairwise(widths):
        parts += [nnx.Linear(inputs, outputs, rngs=rngs), nnx.gelu]
    return nnx.Sequential(*parts, nnx.Linear(WIDTH, CLASSES, rngs=rngs))


def loss_of(model: nnx.Module, features: jax.Array, labels: jax.Array) -> jax.Array:
    return optax.softmax_cross_entropy_with_integer_labels(model(features), labels).mean()


@nnx.jit
def train_step(
    model: nnx.Module, optimizer: nnx.Optimizer, features: jax.Array, labels: jax.Array
) -> jax.Array:
    loss, gradients = nnx.value_and_grad(loss_of)(model, features, labels)
    optimizer.update(model, gradients)
    return loss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=3)
    parser.add_argument("--precision", default="default", help="of matrix products, or 'highest'")
    parser.add_argument("--steps", type=int)
    arguments = parser.parse_args()
    jax.config.update("jax_default_matmul_precision", arguments.precision)

    model = make_model(arguments.layers)
    optimizer = nnx.Optimizer(model, optax.adamw(1e-3), wrt=nnx.Param)
    random = np.random.default_rng(0)
    features = jax.device_put(random.standard_normal((BATCH, FEATURES), np.float32))
    labels = jax.device_put(random.integers(CLASSES, size=BATCH, dtype=np.int32))
    for step in itertools.islice(itertools.count(1), arguments.steps):
        loss = train_step(model, optimizer, features, labels)
        if step % 50 == 0:
            print(f"step {step}: loss {float(loss):.4f}")


if __name__ == "__main__":
    main()
