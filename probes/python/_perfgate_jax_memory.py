"""Records the memory in JAX's arrays, and XLA's temporary buffers while a function runs.

The allocator's own figures are of no use: its peak is usually an autotuner's scratch, and what it
has in use depends on how its blocks happened to be split. So the live arrays are added up after a
call, and the executable says what it needed beside them. No clock takes part, so that runs agree.
"""

from __future__ import annotations

import ctypes
import functools
import sys
from collections import Counter
from typing import Any

from _perfgate_ranges import TRACES_WORK, probe

HOST_PLATFORMS = {"cpu"}
# A call earns the counting of one array for so many of its outputs, and for so many of its bytes.
OUTPUTS_PER_ARRAY = 4
BYTES_PER_ARRAY = 1 << 20

record = probe.perfgate_hook_jax_memory
record.argtypes = (ctypes.c_int, ctypes.c_uint64)


class Census:
    """The live arrays of the last count, and their bytes by device."""

    arrays = 0
    held: Counter[int] = Counter()  # noqa: RUF012

    @classmethod
    def take(cls, client: Any) -> None:
        arrays = client.live_arrays()
        # A device whose last array has gone needs a level too.
        held = Counter(dict.fromkeys(cls.held, 0))
        for array in arrays:
            sharding = array.sharding
            if sharding.memory_kind != "pinned_host":
                each = array.on_device_size_in_bytes() // sharding.num_devices
                for device in sharding.addressable_devices:
                    held[device.local_hardware_id] += each
        cls.arrays, cls.held = len(arrays), held


class Executable:
    def __init__(self, loaded: Any, outputs: int) -> None:
        needs = loaded.get_compiled_memory_stats()
        self.client = loaded.client
        self.devices = [device.local_hardware_id for device in loaded.local_devices()]
        self.temporary: int = needs.temp_size_in_bytes
        size = self.temporary + needs.argument_size_in_bytes + needs.output_size_in_bytes
        self.earnings = 1 + outputs // OUTPUTS_PER_ARRAY + size // BYTES_PER_ARRAY
        self.credit = sys.maxsize
        self.held = Census.held

    def ran(self) -> None:
        """Counts as often as stays cheap beside the calls themselves."""
        self.credit += self.earnings
        is_due = self.credit >= Census.arrays
        if is_due:
            Census.take(self.client)
            self.credit, self.held = 0, Census.held
        if self.temporary > 0:
            for device in self.devices:
                record(device, self.held[device] + self.temporary)
        if is_due or self.temporary > 0:
            for device, size in Census.held.items():
                record(device, size)


# A call on JAX's fast path tells only the function's name, if that, and its outputs. So these are
# by name, and all under None too, and then by the outputs' shapes. Of equals, the hungriest stays.
known: dict[str | None, dict[tuple[Any, ...], Executable]] = {}
by_fingerprint: dict[Any, Executable] = {}


def shapes_of(outputs: list[Any]) -> tuple[Any, ...]:
    return tuple(getattr(output, "shape", None) for output in outputs)


def after_slow_call(call: Any, outputs: list[Any]) -> None:
    if call.backend.platform in HOST_PLATFORMS:
        return
    loaded = call.xla_executable
    identity = (call.name, loaded.fingerprint or id(loaded))
    if identity not in by_fingerprint:
        new = by_fingerprint[identity] = Executable(loaded, len(outputs))
        shapes = shapes_of(outputs)
        for name in call.name.partition("(")[2][:-1] or call.name, None:
            namesakes = known.setdefault(name, {})
            if namesakes.setdefault(shapes, new).temporary < new.temporary:
                namesakes[shapes] = new
    by_fingerprint[identity].ran()


def executable_of(function: Any, result: Any) -> Executable | None:
    name = getattr(function, "__name__", None)
    namesakes = known.get(name, {})
    if name is not None and len(namesakes) == 1:
        return next(iter(namesakes.values()))
    if not namesakes:
        return None
    found = namesakes.get(shapes_of(sys.modules["jax"].tree.leaves(result)))
    if found is None and name is not None:
        # An argument that is returned as it came is no output of the executable.
        return max(namesakes.values(), key=lambda executable: executable.temporary)
    return found


def after_fast_call(function: Any, _args: Any, _kwargs: Any, result: Any) -> None:
    try:
        executable = executable_of(function, result)
        if executable is not None:
            executable.ran()
    except Exception:
        pass


class SharedPostHook:
    """JAX's one hook after a call, which its checks for NaNs take, and then clear."""

    def __init__(self, state: Any) -> None:
        self.state = state
        self.set_global(state.get_global())

    def set_global(self, hook: Any) -> None:
        self.state.set_global(hook or after_fast_call)

    def set_local(self, hook: Any) -> None:
        self.state.set_local(hook or after_fast_call)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.state, name)


def patch_api(api: Any) -> None:
    if not TRACES_WORK:
        return
    slow_path = sys.modules["jax._src.interpreters.pxla"].ExecuteReplicated
    execute = slow_path.__call__

    @functools.wraps(execute)
    def counted(call: Any, *args: Any) -> Any:
        outputs = execute(call, *args)
        try:
            after_slow_call(call, outputs)
        except Exception:
            pass
        return outputs

    api._post_hook_state = SharedPostHook(api._post_hook_state)
    slow_path.__call__ = counted
