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


class Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI
    _restype_ = None


class Packages:
    """A finder that finds nothing, but sees which of the names asked for were then imported."""

    def __init__(self, mark: Any) -> None:
        self.mark = mark
        self.asked: list[str] = []
        self.seen = {*getattr(sys, "stdlib_module_names", ()), *sys.modules}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self.note(self.asked)
        if path is None and name not in self.seen:
            self.asked = [*self.asked[-7:], name]

    def note(self, names: list[str]) -> None:
        for name in names:
            if name not in self.seen and name in sys.modules and not name.startswith("_"):
                self.seen.add(name)
                try:
                    from _perfgate_versions import versions_of

                    for version in versions_of(name):
                        self.mark(f"Library {version}".encode(errors="replace"))
                except Exception:
                    pass

    def note_all(self) -> None:
        self.note([name for name in list(sys.modules) if isinstance(name, str) and "." not in name])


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
