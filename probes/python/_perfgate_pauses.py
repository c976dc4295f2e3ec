"""Marks what keeps a program from its work as ranges: compiling, autotuning and file I/O.

A mark such as "Compile what=forward site=train.py:56 in step why=x == 1" goes with each.
framework/sampling/pauses.cpp reads them.
"""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from types import FrameType
from typing import Any

import _perfgate_ranges as ranges

KIND = "pause"
NOT_THE_PROGRAMS = (os.path.dirname(__file__) + os.sep, os.path.dirname(os.__file__) + os.sep, "<")
HOME = os.environ.get("HOME", "").rstrip(os.sep) + os.sep
LONGEST_TEXT = 160

paths: dict[str, str] = {}


def current_stack() -> Iterator[tuple[str, int, str]]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        yield frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name
        frame = frame.f_back


def path_in_project(file: str) -> str:
    """From the git root, else from the working folder, else the bare name."""
    # Nothing of os.path is called here, since Dynamo would try to compile it.
    file = file if file.startswith("/") else f"{os.getcwd()}/{file}"
    file = file.replace("/./", "/")
    folder = file.rpartition("/")[0]
    while folder and not os.access(folder + "/.git", os.F_OK):
        folder = folder.rpartition("/")[0]
    root = (folder or os.getcwd()) + "/"
    return file[len(root) :] if file.startswith(root) else file.rpartition("/")[2]


def site_in(stack: Iterable[tuple[str, int, str]]) -> str:
    """The first file, line and function that is in the program's own code."""
    for file, line, function in stack:
        if not file.startswith(NOT_THE_PROGRAMS) and "-packages/" not in file:
            if file not in paths:
                paths[file] = path_in_project(file)
            return f"{paths[file]}:{line} in {function}"
    return ""


def one_line(text: object) -> str:
    line = str(text).strip().partition("\n")[0]
    line = line.replace(HOME, "~/") if len(HOME) > 1 else line
    return line if len(line) <= LONGEST_TEXT else line[: LONGEST_TEXT - 1] + "…"


def describe(topic: str, what: object, why: object = "", site: str = "") -> None:
    site = site or site_in(current_stack())
    text = f"{topic} what={one_line(what)} site={site} why={one_line(why)}"
    ranges.mark(text.encode(errors="replace"))


def safely(function: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
    """What we read of a library is private to it, and may be gone in the next version."""
    try:
        function(*args, **kwargs)
    except Exception:
        pass


def begin(name: bytes) -> bool:
    """What happens within a pause, a compilation or a wait for data is part of that."""
    return ranges.state.open.isdisjoint(("compile", "data")) and ranges.enter(KIND, name)


def mark_pause(
    owner: Any, attribute: str, name: bytes, announce: Callable[..., None] | None = None
) -> None:
    """Puts each call of a function in a range. `announce` gets the same arguments first."""
    function = getattr(owner, attribute, None)
    if function is None:
        return

    @functools.wraps(function)
    def paused(*args: Any, **kwargs: Any) -> Any:
        if ranges.is_being_traced() or not begin(name):
            return function(*args, **kwargs)
        try:
            if announce is not None:
                safely(announce, *args, **kwargs)
            return function(*args, **kwargs)
        finally:
            ranges.leave(KIND, None)

    setattr(owner, attribute, paused)


def mark_context(
    manager: Any,
    name_of: Callable[[Any], bytes | None],
    announce: Callable[[Any, FrameType], None],
) -> None:
    """Does the same for a context manager's class. `announce` gets it and the frame that enters."""
    enter, leave = manager.__enter__, manager.__exit__
    open_ranges: set[int] = set()

    def end(self: Any) -> None:
        if id(self) in open_ranges:
            open_ranges.discard(id(self))
            ranges.leave(KIND, None)

    @functools.wraps(enter)
    def paused_enter(self: Any) -> Any:
        name = name_of(self)
        if name is not None and begin(name):
            open_ranges.add(id(self))
            safely(announce, self, sys._getframe(1))
        try:
            return enter(self)
        except BaseException:
            end(self)
            raise

    @functools.wraps(leave)
    def paused_exit(self: Any, *exception: Any) -> Any:
        try:
            return leave(self, *exception)
        finally:
            end(self)

    manager.__enter__, manager.__exit__ = paused_enter, paused_exit
