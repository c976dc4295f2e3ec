"""Waits for the program to import PyTorch. Until then nothing else is loaded."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

PATCHES = "_perfgate_pytorch"
# The function of PATCHES to call once a module has been imported.
WATCHED = {"torch": "patch_torch", "torch._dynamo": "patch_dynamo"}


def patch(module: ModuleType, function: str) -> None:
    if PATCHES not in sys.modules:
        # Our folder is no longer in sys.path.
        from importlib.util import module_from_spec, spec_from_file_location

        file = os.path.join(os.path.dirname(__file__), PATCHES + ".py")
        spec: Any = spec_from_file_location(PATCHES, file)
        patches = module_from_spec(spec)
        spec.loader.exec_module(patches)
        sys.modules[PATCHES] = patches
    getattr(sys.modules[PATCHES], function)(module)


def patch_after_loading(loader: Any, name: str) -> None:
    def exec_module(module: ModuleType) -> None:
        vars(loader).pop("exec_module", None)
        loader.exec_module(module)
        try:
            if name in WATCHED:
                patch(module, WATCHED.pop(name))
        except Exception:
            # A PyTorch that we do not know runs unmarked, and its metrics are then absent.
            pass

    # A loader that serves other modules too is left alone.
    if getattr(loader, "__dict__", {}).get("name") == name:
        loader.exec_module = exec_module


class Watcher:
    """A finder that finds what the others would."""

    searching = False

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # Another finder may delegate as we do.
        if name not in WATCHED or self.searching:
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
