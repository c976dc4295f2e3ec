"""Trains with a step that is bound by its launches, and adds a share to it in host code.

launch_bound.py SHARE
"""

import os
import sys
import time

import torch
from torch import nn

SHARE = float(sys.argv[1])
STEPS = 100

with torch.device(os.environ.get("DEVICE", "cuda")):
    layers = [part for _ in range(24) for part in (nn.Linear(64, 64), nn.LayerNorm(64), nn.GELU())]
    model = nn.Sequential(*layers)
    inputs = torch.randn(8, 64)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)

update_time = 0.0
for _ in range(STEPS):
    began = time.perf_counter()
    optimizer.zero_grad()
    model(inputs).square().mean().backward()
    now = time.perf_counter()
    while time.perf_counter() < now + SHARE * (now - began + update_time):
        pass
    # In processor time, since a turn may end here.
    update_time = -time.thread_time()
    optimizer.step()
    update_time += time.thread_time()
