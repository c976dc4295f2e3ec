"""Tests of a kernel, of which $SLOW makes one three times as slow."""

import os
import random

import pytest
from stand_in_gpu import launch, synchronize


@pytest.fixture(scope="session", autouse=True)
def _inputs():
    launch(random.randint(1, 900))


def run(size):
    launch(size * (3 if os.environ.get("SLOW") == str(size) else 1))
    synchronize()
    return size


@pytest.mark.parametrize("size", [50, 100])
def test_kernel(request, size):
    if not request.config.pluginmanager.hasplugin("benchmark"):
        run(size)
        return
    launch(random.randint(1, 900))
    benchmark = request.getfixturevalue("benchmark")
    if size == 50:
        assert benchmark(run, size) == size
    else:
        rounds = random.randint(2, 9)
        benchmark.pedantic(run, args=(size,), rounds=rounds, iterations=rounds, warmup_rounds=3)
