"""Learns where this CPython keeps its frames and code, by looking for values that it knows.

Nothing here is trusted: the probe reads a known stack by the result before it adopts it.
"""

from __future__ import annotations

import ctypes
import struct
import sys
from types import CodeType

from _perfgate_ranges import probe

WORD = 8
# From 3.14, a frame's references keep flags in their low bits.
POINTER_BITS = ~3

# It fails where a plain read would crash.
read = probe.perfgate_hook_read
read.argtypes = (ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t)
read.restype = ctypes.c_bool


class Layout(ctypes.Structure):
    """PythonLayout of probes/stacks/python_layout.hpp, which explains the fields."""

    _fields_ = tuple(
        (name, ctypes.c_size_t)
        for name in """
            minor is_initialized own_state none code_type state_frame has_cframe cframe_frame
            frame_caller frame_code frame_position frame_first_local
            code_name code_file code_first_line code_lines code_instructions
            bytes_data ascii_data wide_data
        """.split()  # noqa: SIM905
    )


def words_at(address: int, count: int = 64) -> list[int]:
    """As many as can be read."""
    word = ctypes.c_size_t()
    words: list[int] = []
    while len(words) < count and read(address + len(words) * WORD, ctypes.byref(word), WORD):
        words.append(word.value)
    return words


def offset_of(pointer: int, within: int) -> int:
    return [word & POINTER_BITS for word in words_at(within)].index(pointer) * WORD


def offset_of_bytes(wanted: bytes, within: int) -> int:
    words = words_at(within)
    return struct.pack(f"{len(words)}Q", *words).index(wanted)


def address_of_caller() -> int:
    """Of the frame that the interpreter runs, which from 3.11 the frame object only points to."""
    frame = sys._getframe(1)
    if sys.version_info < (3, 11):
        return id(frame)
    code = id(frame.f_code)
    # Its code is among its first words, where a frame object has its header.
    for word in words_at(id(frame), 6):
        if code in [first & POINTER_BITS for first in words_at(word, 5)]:
            return word
    raise LookupError


def learn_state(layout: Layout, caller: int) -> None:
    own = address_of_caller()
    layout.frame_caller = offset_of(caller, own)
    layout.has_cframe = sys.version_info[:2] in ((3, 11), (3, 12))
    state = ctypes.PYFUNCTYPE(ctypes.c_size_t)(layout.own_state)()
    # The reads are made from here, since a call of a function would change what they look for.
    near = (ctypes.c_size_t * 16)()
    far = (ctypes.c_size_t * 3)()
    read(state, near, ctypes.sizeof(near))
    for index, word in enumerate(near):
        if not layout.has_cframe and word == own:
            layout.state_frame = index * WORD
            return
        if layout.has_cframe and read(word, far, ctypes.sizeof(far)) and own in far:
            layout.state_frame, layout.cframe_frame = index * WORD, list(far).index(own) * WORD
            return
    raise LookupError


def learn_position(layout: Layout, caller: int) -> None:
    frame = sys._getframe(1)
    if sys.version_info >= (3, 11):
        position = id(frame.f_code) + layout.code_instructions + frame.f_lasti
    else:
        position = frame.f_lasti // (2 if layout.minor == 10 else 1)
    bits = 64 if layout.minor >= 11 else 32
    layout.frame_position = [word % 2**bits for word in words_at(caller)].index(position) * WORD


def learn_frames(layout: Layout) -> None:
    own = address_of_caller()
    layout.frame_code = offset_of(id(learn_frames.__code__), own)
    layout.frame_first_local = offset_of(id(layout), own)
    learn_state(layout, own)
    learn_position(layout, own)


def learn_code(layout: Layout) -> None:
    line = 0x12345678
    code = learn_code.__code__.replace(co_firstlineno=line, co_name="unlike_its_qualified_name")
    table = getattr(code, "co_linetable" if layout.minor >= 10 else "co_lnotab")
    layout.code_name = offset_of(id(code.co_name), id(code))
    layout.code_file = offset_of(id(code.co_filename), id(code))
    layout.code_lines = offset_of(id(table), id(code))
    layout.code_first_line = offset_of_bytes(struct.pack("i", line), id(code))


def learn() -> Layout:
    """Raises LookupError or ValueError if something is not found."""
    plain, wide = "a known text", "a known t\xebxt"
    data = plain.encode()
    layout = Layout(
        minor=sys.version_info[1],
        is_initialized=ctypes.cast(ctypes.pythonapi.Py_IsInitialized, ctypes.c_void_p).value,
        own_state=ctypes.cast(
            ctypes.pythonapi.PyGILState_GetThisThreadState, ctypes.c_void_p
        ).value,
        none=id(None),
        code_type=id(CodeType),
        code_instructions=CodeType.__basicsize__,
        bytes_data=offset_of_bytes(data, id(data)),
        ascii_data=offset_of_bytes(data, id(plain)),
        wide_data=offset_of_bytes(wide.encode("latin-1"), id(wide)),
    )
    learn_code(layout)
    learn_frames(layout)
    return layout
