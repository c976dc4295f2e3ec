"""Serves batches of prompts from a small recurrent language model, and prints its rates as JSON."""

import argparse
import json
import statistics
import time

import torch
from torch import Tensor, nn

VOCABULARY, WIDTH, LAYERS = 32_000, 1024, 4
REQUESTS, BATCH, PROMPT_LENGTH, NEW_TOKENS = 12, 64, 48, 40


class LanguageModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY, WIDTH)
        self.recurrence = nn.GRU(WIDTH, WIDTH, LAYERS, batch_first=True)
        self.head = nn.Linear(WIDTH, VOCABULARY)

    def forward(self, tokens: Tensor, state: Tensor | None) -> tuple[Tensor, Tensor]:
        outputs, state = self.recurrence(self.embedding(tokens), state)
        return self.head(outputs[:, -1]), state


def answer(model: LanguageModel, prompts: Tensor, pick_on_host: bool) -> list[float]:
    """Returns how long after the request each token was there."""
    received = time.perf_counter()
    tokens, state = prompts.cuda(), None
    delays = []
    for _ in range(NEW_TOKENS):
        scores, state = model(tokens, state)
        chosen = scores.cpu().argmax(-1) if pick_on_host else scores.argmax(-1).cpu()
        delays.append(time.perf_counter() - received)
        tokens = chosen[:, None].cuda()
    return delays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pick-on", choices=["gpu", "host"], default="gpu")
    pick_on_host = parser.parse_args().pick_on == "host"

    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    with torch.device("cuda"):
        model = LanguageModel().eval()
    requests = torch.randint(VOCABULARY, (1 + REQUESTS, BATCH, PROMPT_LENGTH))
    _warm_up, *served = [answer(model, prompts, pick_on_host) for prompts in requests]
    results = {
        "tokens_per_s": REQUESTS * BATCH * NEW_TOKENS / sum(delays[-1] for delays in served),
        "ttft_ms": 1e3 * statistics.median(delays[0] for delays in served),
    }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
