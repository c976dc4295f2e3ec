"""A contender of overhead.py. It answers with the milliseconds that a training step takes."""

import argparse
import os
import time
from pathlib import Path

import torch

# Width, tokens, and steps in a turn.
SIZES = {"launch-bound": (128, 32, 8), "gpu-bound": (2048, 512, 2)}


def trainer(width, tokens, steps):
    layer = torch.nn.TransformerEncoderLayer(width, 8, 4 * width, batch_first=True, device="cuda")
    model = torch.nn.TransformerEncoder(layer, 4)
    optimizer = torch.optim.AdamW(model.parameters())
    batch = torch.randn(4, tokens, width, device="cuda")

    def take_turn():
        began = time.perf_counter()
        for _ in range(steps):
            optimizer.zero_grad()
            model(batch).square().mean().backward()
            optimizer.step()
        torch.cuda.synchronize()
        return (time.perf_counter() - began) / steps * 1e3

    return take_turn


def launches_of(work):
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        work()
    return sum(event.device_type == torch.autograd.DeviceType.CUDA for event in profiler.events())


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--torch-profiler", action="store_true")
    parser.add_argument("--with-stacks", action="store_true", help="for --torch-profiler")
    parser.add_argument("tasks", type=Path)
    parser.add_argument("answers", type=Path)
    arguments = parser.parse_args()
    turns = {name: trainer(*size) for name, size in SIZES.items()}
    turns["count"] = lambda: launches_of(turns["launch-bound"]) / SIZES["launch-bound"][2]
    # Its cheapest setting that sees kernels.
    profiler = torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA])
    if arguments.with_stacks:
        profiler = torch.profiler.profile(with_stack=True)
    if arguments.torch_profiler:
        profiler.start()
    with arguments.tasks.open() as tasks, arguments.answers.open("w") as answers:
        while (task := tasks.readline().strip()) != "end":
            print(turns[task](), file=answers, flush=True)
    if arguments.torch_profiler:
        # The seconds that it takes to stop are not held against it.
        os._exit(0)


main()
