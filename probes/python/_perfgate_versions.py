"""Finds the version of an imported package, without the slow importlib.metadata."""

from __future__ import annotations

import os
import sys

METADATA = ".dist-info"
# These load NVIDIA's wheels without importing them.
CUDA_USERS = ("cupy", "jax", "tensorflow", "torch")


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


folders: dict[str, Folder] = {}


def versions_of(module: str) -> list[str]:
    """Such as "numpy=2.1.0". Raises for a module that has no file."""
    # Plain access would make a lazy module load.
    file = object.__getattribute__(sys.modules[module], "__dict__")["__file__"]
    path = (file.rpartition("/__init__.")[0] or file).rpartition("/")[0]
    if path not in folders:
        folders[path] = Folder(path)
    return folders[path].versions(module)
