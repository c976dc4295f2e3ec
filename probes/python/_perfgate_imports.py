"""Loads each part of the hook once the program has imported the module that it patches."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

FOLDER = os.path.dirname(__file__)
# Once the module has been imported, the function of the part is called with it.
PATCHES = (
    ("_pytest.config", "_perfgate_pytest", "patch_config"),
    ("triton.testing", "_perfgate_do_bench", "patch_testing"),
    ("jax._src.api", "_perfgate_jax_memory", "patch_api"),
    ("torch", "_perfgate_torch_memory", "forward_reports"),
    ("torch", "_perfgate_pytorch", "patch_torch"),
    ("torch", "_perfgate_settings", "watch_torch"),
    ("torch._dynamo", "_perfgate_compilers", "patch_dynamo"),
    ("torch._dynamo", "_perfgate_pytorch", "patch_dynamo"),
    ("torch._inductor.runtime.triton_heuristics", "_perfgate_compilers", "patch_inductor"),
    ("torch.cuda.graphs", "_perfgate_compilers", "patch_graphs"),
    ("triton.runtime.jit", "_perfgate_compilers", "patch_triton_jit"),
    ("triton.runtime.autotuner", "_perfgate_compilers", "patch_triton_autotuner"),
    ("jax", "_perfgate_settings", "watch_jax"),
    ("jax._src.dispatch", "_perfgate_compilers", "patch_jax"),
    ("torch.serialization", "_perfgate_files", "patch_torch"),
    ("torch.distributed.checkpoint.state_dict_saver", "_perfgate_files", "patch_distributed"),
    ("safetensors.torch", "_perfgate_files", "patch_safetensors"),
    ("safetensors.numpy", "_perfgate_files", "patch_safetensors"),
    ("numpy.lib.format", "_perfgate_files", "patch_numpy"),
)
# These are called just before one of those modules runs.
PREPARATIONS = (("torch", "_perfgate_torch_memory", "intercept_reports"),)

watched = {name for name, _, _ in PATCHES}
# Those that only some runs need.
added: list[tuple[str, str, str]] = []


def add_patch(name: str, part: str, function: str) -> None:
    added.append((name, part, function))
    watched.add(name)


def call_parts(table: Sequence[tuple[str, str, str]], name: str, module: ModuleType) -> None:
    for awaited, part, function in table:
        try:
            if awaited == name:
                getattr(__import__(part), function)(module)
        except Exception:
            # A version that we do not know runs unmarked, and its metrics are then absent.
            pass


def patch_after_loading(loader: Any, name: str) -> None:
    def exec_module(module: ModuleType) -> None:
        vars(loader).pop("exec_module", None)
        call_parts(PREPARATIONS, name, module)
        loader.exec_module(module)
        if name in watched:
            watched.discard(name)
            call_parts((*PATCHES, *added), name, module)

    # A loader that serves other modules too is left alone.
    if getattr(loader, "__dict__", {}).get("name") == name:
        loader.exec_module = exec_module


class Watcher:
    """A finder that finds what the others would, and our parts, whose folder has left sys.path."""

    searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.startswith("_perfgate_"):
            from importlib.machinery import PathFinder

            return PathFinder.find_spec(name, [FOLDER])
        # Another finder may delegate as we do.
        if name not in watched or self.searching:
            return None
        self.searching = True
        try:
            for finder in list(sys.meta_path):
                spec = (
                    finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
                )
                if spec is not None:
                    patch_after_loading(spec.loader, name)
                    return spec
            return None
        finally:
            self.searching = False


def install() -> None:
    if not any(isinstance(finder, Watcher) for finder in sys.meta_path):
        sys.meta_path.insert(0, Watcher())
