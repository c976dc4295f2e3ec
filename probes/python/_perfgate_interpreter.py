"""Has the probe time Python's garbage collector, and marks the versions of imported packages.

Every Python loads this part, so it does without ctypes, which is slow to import.
"""

from __future__ import annotations

import _ctypes
import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

METADATA = ".dist-info"
# These load NVIDIA's wheels without importing them.
CUDA_USERS = ("cupy", "jax", "tensorflow", "torch")


class Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI
    _restype_ = None


def read(file: str) -> str:
    try:
        with open(file, "rb") as stream:
            return stream.read().decode(errors="replace")
    except OSError:
        return ""


class Folder:
    """The distributions that are installed in one place."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.entries = set(os.listdir(path))
        stems = [entry[: -len(METADATA)] for entry in self.entries if entry.endswith(METADATA)]
        self.stems = {stem.partition("-")[0].lower(): stem for stem in stems}
        self.aliases: dict[str, str] | None = None

    def metadata(self, name: str, file: str) -> str:
        return read(f"{self.path}/{self.stems[name]}{METADATA}/{file}")

    def provider(self, module: str) -> str | None:
        if module.lower() in self.stems:
            return module.lower()
        if self.aliases is None:
            self.aliases = {
                line.partition("/")[0]: name
                for name in sorted(self.stems.keys() - self.entries)
                for line in self.metadata(name, "RECORD").splitlines()
            }
        return self.aliases.get(module)

    def is_the_project(self, name: str) -> bool:
        """Whether it was installed from a folder. Conda's packages were all built from one."""
        from_folder = '"dir_info"' in self.metadata(name, "direct_url.json")
        return from_folder and self.metadata(name, "INSTALLER").strip() != "conda"

    def versions(self, module: str) -> list[str]:
        """Leaves out the project itself, whose version may be new in each commit."""
        names = [self.provider(module)]
        if module in CUDA_USERS:
            names += [name for name in self.stems if name.startswith("nvidia_")]
        return [
            f"{name}={self.stems[name].partition('-')[2]}"
            for name in names
            if name and not self.is_the_project(name)
        ]


class Packages:
    """A finder that finds nothing, but sees which of the names asked for were then imported."""

    def __init__(self, mark: Any) -> None:
        self.mark = mark
        self.asked: list[str] = []
        self.seen = set(getattr(sys, "stdlib_module_names", ()))
        self.folders: dict[str, Folder] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self.note(self.asked)
        if path is None and name not in self.seen:
            self.asked = [*self.asked[-7:], name]

    def note(self, names: list[str]) -> None:
        for name in names:
            if name not in self.seen and name in sys.modules:
                self.seen.add(name)
                try:
                    self.mark_versions(name)
                except Exception:
                    pass

    def note_all(self) -> None:
        self.note([name for name in list(sys.modules) if "." not in str(name)])

    def mark_versions(self, name: str) -> None:
        # Plain access would make a lazy module load.
        file = object.__getattribute__(sys.modules[name], "__dict__")["__file__"]
        path = (file.rpartition("/__init__.")[0] or file).rpartition("/")[0]
        if path not in self.folders:
            self.folders[path] = Folder(path)
        for version in self.folders[path].versions(name):
            self.mark(f"Library {version}".encode(errors="replace"))


def install() -> None:
    probe = _ctypes.dlopen(os.environ["NVTX_INJECTION64_PATH"])
    mark, watch_collector = (
        Function(_ctypes.dlsym(probe, name))
        for name in ("perfgate_hook_mark", "perfgate_hook_watch_collector")
    )
    watch_collector()
    mark(b"Library Python=%d.%d.%d" % sys.version_info[:3])
    packages = Packages(mark)
    sys.meta_path.insert(0, packages)
    atexit.register(packages.note_all)
