"""RMSNorm in Triton, with one program a row.

MAX_WARPS=1 is a regression that only wide rows feel: one warp cannot hold them in its registers.
"""

import os

import torch
import triton
import triton.language as tl

MAX_WARPS = int(os.environ.get("MAX_WARPS", "16"))
ELEMENTS_PER_WARP = 512
EPSILON = 1e-6


@triton.jit
def rms_norm_kernel(
    rows: tl.tensor,
    gains: tl.tensor,
    results: tl.tensor,
    width: tl.tensor,
    epsilon: tl.tensor,
    block: tl.constexpr,
) -> None:
    columns = tl.arange(0, block)
    inside = columns < width
    places = tl.program_id(0) * width + columns
    row = tl.load(rows + places, mask=inside, other=0.0).to(tl.float32)
    scale = tl.rsqrt(tl.sum(row * row) / width + epsilon)
    gain = tl.load(gains + columns, mask=inside)
    tl.store(results + places, row * scale * gain, mask=inside)


def rms_norm(rows: torch.Tensor, gains: torch.Tensor) -> torch.Tensor:
    count, width = rows.shape
    results = torch.empty_like(rows)
    block = triton.next_power_of_2(width)
    warps = min(max(block // ELEMENTS_PER_WARP, 1), MAX_WARPS)
    rms_norm_kernel[(count,)](rows, gains, results, width, EPSILON, block, num_warps=warps)
    return results
