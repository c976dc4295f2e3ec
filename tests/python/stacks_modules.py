"""Trains a model whose modules launch, forward and backward, from a thread that is not the main."""

import copy
import threading
from typing import Any

import stand_in_cuda as cuda
import torch
from torch import Tensor, nn


class Launch(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor) -> Tensor:
        cuda.launch()
        return x.clone()

    @staticmethod
    def backward(_: Any, gradient: Tensor) -> Tensor:
        cuda.launch()  # backward
        return gradient


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mlp = nn.Linear(512, 512)

    def forward(self, x: Tensor) -> Any:
        return Launch.apply(self.mlp(x))


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # A copy is made without its constructor.
        self.layers = nn.ModuleList(copy.deepcopy(Block()) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        for layer in self.layers:
            x = layer(x)
        return x


def train() -> None:
    torch.manual_seed(0)
    model = nn.DataParallel(Model())
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    for _ in range(10):
        loss = nn.MSELoss()(model(torch.ones(1024, 512)), torch.zeros(1024, 512))
        loss.backward()
        optimizer.step()
    print(f"{loss.item():.4f}")


torch.set_num_threads(1)
cuda.start()
thread = threading.Thread(target=train)
thread.start()
thread.join()
