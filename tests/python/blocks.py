"""Trains four like blocks on the CPU. A test makes one of them repeat its work."""

import torch
from torch import Tensor, nn


class Block(nn.Module):
    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index
        self.repeats = 1
        self.mlp = nn.Sequential(nn.Linear(128, 512), nn.ReLU(), nn.Linear(512, 128))

    def forward(self, x: Tensor) -> Tensor:
        for _ in range(self.repeats):
            x = x + self.mlp(x) / self.repeats
        return x


class Model(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = nn.Sequential(*(Block(index) for index in range(4)))

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.blocks(x)
        return output


def main() -> None:
    torch.set_num_threads(1)
    model = Model()
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4)
    batch = torch.randn(64, 128)
    for _ in range(16):
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()


if __name__ == "__main__":
    main()
