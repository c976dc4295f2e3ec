"""Has each side of a paired run import its own files, wherever an editable install points.

A module is exchanged only for its twin: the file at the same place in this side's tree. One that
has none is loaded as it would have been, and perfgate then sees that.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ExtensionFileLoader, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

OWN = os.environ["PERFGATE_OWN_TREE"]
OTHER = os.environ["PERFGATE_OTHER_TREE"]
STANDARD = os.path.realpath(os.path.dirname(os.__file__))

real_folders: dict[str, str] = {}


def real(path: str) -> str:
    if os.path.islink(path):
        return os.path.realpath(path)
    folder, name = os.path.split(os.path.abspath(path))
    if folder not in real_folders:
        real_folders[folder] = os.path.realpath(folder)
    return os.path.join(real_folders[folder], name)


def within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def twin(path: str, source: str = OTHER, target: str = OWN) -> str | None:
    """What stands in the tree `target` where `path` does in `source`, if anything."""
    path = real(path)
    # One tree may hold the other, and either may hold an environment.
    if (
        not within(path, source)
        or (within(path, target) and within(target, source))
        or within(path, STANDARD)
        or "/site-packages/" in path[len(source) :] + os.sep
    ):
        return None
    found = target + path[len(source) :]
    return found if os.path.exists(found) else None


def twins_first(folders: Iterable[str]) -> list[str]:
    return [entry for folder in folders for entry in (twin(folder), folder) if entry is not None]


def own_spec(spec: ModuleSpec) -> ModuleSpec:
    file = twin(spec.origin) if spec.has_location and spec.origin else None
    if file is None:
        return spec
    from importlib.util import spec_from_file_location

    own = spec_from_file_location(spec.name, file)
    if own is None:
        return spec
    if own.submodule_search_locations is not None:
        # A package may have further folders, such as one for what its build compiled.
        further = spec.submodule_search_locations or ()
        own.submodule_search_locations += [folder for folder in further if twin(folder) is None]
    return own


def built_in_other_tree(name: str, path: Sequence[str]) -> ModuleSpec | None:
    """What installing left in the other tree's package, and a fresh checkout therefore lacks."""
    folders = [twin(folder, OWN, OTHER) for folder in path]
    spec = PathFinder.find_spec(name, [folder for folder in folders if folder is not None])
    if spec is None or isinstance(spec.loader, ExtensionFileLoader):
        return spec
    return spec if name.rpartition(".")[2].strip("_") == "version" else None


class Redirector:
    """A finder that asks the others, and exchanges what they find."""

    def __init__(self) -> None:
        self.searching: set[str] = set()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # Another finder may delegate as we do.
        if name in self.searching:
            return None
        self.searching.add(name)
        try:
            for finder in list(sys.meta_path):
                if not hasattr(finder, "find_spec"):
                    continue
                spec = finder.find_spec(name, path, target)
                if spec is not None:
                    return own_spec(spec)
            return built_in_other_tree(name, path) if path else None
        finally:
            self.searching.discard(name)


def install() -> None:
    sys.path[:] = twins_first(sys.path)
    sys.meta_path.insert(0, Redirector())
