"""Checks the kernel against PyTorch and benchmarks it. Nothing here is for perfgate."""

from typing import Any

import pytest
import torch
from rms_norm import EPSILON, rms_norm

ELEMENTS = 1 << 25


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
@pytest.mark.parametrize("width", [256, 512, 8192, 16384])
def test_rms_norm(benchmark: Any, width: int, dtype: str) -> None:
    torch.manual_seed(0)
    rows = torch.randn(ELEMENTS // width, width, device="cuda", dtype=getattr(torch, dtype))
    gains = torch.rand_like(rows[0])
    expected = torch.nn.functional.rms_norm(rows, (width,), gains, EPSILON)
    torch.testing.assert_close(rms_norm(rows, gains), expected)

    def run() -> None:
        rms_norm(rows, gains)
        torch.cuda.synchronize()

    benchmark(run)
