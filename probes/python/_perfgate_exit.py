"""Lets the probe finish its recording when Python leaves through os._exit, as forked workers do."""

import os


class Exit:
    """Not a function, which unlike the built-in would bind as a method."""

    __module__ = "os"
    __name__ = "_exit"

    def __init__(self, probe: str) -> None:
        self.probe = probe
        self.leave = os._exit

    def __call__(self, status: int) -> None:
        try:
            import ctypes

            # This fails in a process that has not loaded the probe, and has nothing to finish.
            # PyDLL keeps the GIL, so that other threads stop, as they would have.
            ctypes.PyDLL(self.probe, os.RTLD_NOLOAD).perfgate_hook_exit()
        finally:
            self.leave(status)

    def __reduce__(self) -> str:
        return "_exit"


def install() -> None:
    probe = os.environ.get("CUDA_INJECTION64_PATH")
    if probe is not None and "PERFGATE_TRACE_CUDA" in os.environ:
        os._exit = Exit(probe)  # type: ignore[assignment]
