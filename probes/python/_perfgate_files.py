"""Marks the calls that save and load checkpoints."""

from __future__ import annotations

from typing import Any

from _perfgate_pauses import describe, mark_pause


def mark_io(owner: Any, function: str, known_as: str) -> None:
    mark_pause(owner, function, b"File I/O", lambda *_, **__: describe("File", known_as))


def patch_torch(serialization: Any) -> None:
    for function in "save", "load":
        mark_io(serialization, function, f"torch.{function}")


def patch_distributed(saver: Any) -> None:
    mark_io(saver, "save", "torch.distributed.checkpoint.save")


def patch_safetensors(module: Any) -> None:
    for function in "save_file", "load_file":
        mark_io(module, function, f"{module.__name__}.{function}")


def patch_numpy(format_module: Any) -> None:
    # Other array libraries know numpy.save itself by its identity.
    mark_io(format_module, "write_array", "numpy.save")
    mark_io(format_module, "read_array", "numpy.load")
