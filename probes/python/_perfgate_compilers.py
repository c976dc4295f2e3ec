"""Says what Dynamo, JAX and Triton compile or tune, and why."""

from __future__ import annotations

import functools
import weakref
from types import CodeType, FrameType
from typing import Any

import _perfgate_settings
from _perfgate_pauses import describe, mark_context, mark_pause, safely, site_in

JAX_STAGES = {
    "/jax/core/compile/jaxpr_trace_duration": b"jax.jit (trace)",
    "/jax/core/compile/jaxpr_to_mlir_module_duration": b"jax.jit (lower)",
    "/jax/core/compile/backend_compile_duration": b"jax.jit (compile)",
}
AUTOTUNE = b"triton.autotune"

# By function, what it was last compiled or tuned for.
last_arguments: dict[object, dict[str, str]] = {}
last_traced: dict[str, weakref.ref[Any]] = {}


def change_in(function: object, arguments: dict[str, str]) -> str:
    """The first of `arguments` that differs from those of the last call for `function`."""
    before = last_arguments.get(function, arguments)
    last_arguments[function] = arguments
    if before.keys() != arguments.keys():
        return "its set of arguments changed"
    changed = [name for name, value in arguments.items() if before[name] != value]
    if not changed:
        return ""
    return f"{changed[0]} went from {before[changed[0]]} to {arguments[changed[0]]}"


def failed_guard(reasons: list[str]) -> str:
    """Of "0/1: x == 2  # the source line", the middle."""
    guard = reasons[0].partition(": ")[2].partition("\n")[0].partition("  #")[0].strip()
    return f"the guard `{guard}` failed"


def describe_break(reason: object, stack: Any, why: str = "") -> None:
    what = "Data-dependent branching" if str(reason).startswith("generic_jump") else reason
    places = [(frame.filename, frame.lineno, frame.name) for frame in reversed(stack or ())]
    describe("Break", what, why, site_in(places))


def patch_dynamo(dynamo: Any) -> None:
    """The range around each compilation is that of _perfgate_pytorch.py."""
    frames, breaks = dynamo.convert_frame, dynamo.utils.graph_break_reasons
    compile_frame, explain = frames._compile, frames.get_and_maybe_log_recompilation_reasons
    unsupported = dynamo.exc.Unsupported
    # Dynamo compiles under a lock.
    failures: list[str] = []

    @functools.wraps(explain)
    def explained(*args: Any, **kwargs: Any) -> Any:
        reasons = explain(*args, **kwargs)
        safely(lambda: failures.append(failed_guard(reasons)))
        return reasons

    def report(code: CodeType, known_breaks: int) -> None:
        describe("Compile", code.co_name, "".join(failures[:1]))
        for each in breaks[known_breaks:]:
            describe_break(each.reason, each.user_stack)

    @functools.wraps(compile_frame)
    def described(code: CodeType, *args: Any, **kwargs: Any) -> Any:
        known_breaks = len(breaks)
        failures.clear()
        try:
            return compile_frame(code, *args, **kwargs)
        except unsupported as error:
            # The whole function now runs uncompiled.
            safely(describe_break, error, getattr(error, "real_stack", ()), "".join(failures[:1]))
            raise
        finally:
            safely(report, code, known_breaks)

    frames._compile, frames.get_and_maybe_log_recompilation_reasons = described, explained


def patch_graphs(graphs: Any) -> None:
    mark_context(
        graphs.graph, lambda _: b"torch.cuda.graph", lambda *_: describe("Compile", "a CUDA graph")
    )


def patch_inductor(heuristics: Any) -> None:
    def announce(tuner: Any, *_: Any, **__: Any) -> None:
        describe("Autotune", tuner.inductor_meta.get("kernel_name", ""))

    for method in "autotune_to_one_config", "coordinate_descent_tuning":
        mark_pause(heuristics.CachingAutotuner, method, AUTOTUNE, announce)


def why_retraced(names: dict[str, Any]) -> str:
    """`names` are the locals of the function of JAX that is about to trace."""
    function, source, options = names["fun"], names["dbg"].func_src_info, names["ji"]
    shapes = [shape.str_short() for shape in names["avals"]]
    labels = names["dbg"].arg_names or [f"argument {index}" for index in range(len(shapes))]
    why = change_in(source, dict(zip(labels, shapes)))  # noqa: B905 (new in Python 3.10)
    before, last_traced[source] = last_traced.get(source), weakref.ref(function)
    if why or before is None:
        return why
    if before() != function:
        return "it is a new function object each time"
    return "a static argument changed" if options.static_argnums or options.static_argnames else ""


def announce_jax(stage: Any, caller: FrameType) -> None:
    if stage.event.endswith("trace_duration"):
        why: list[str] = []
        safely(lambda: why.append(why_retraced(caller.f_locals)))
        describe("Compile", stage.fun_name, "".join(why))
        _perfgate_settings.note()


def patch_jax(dispatch: Any) -> None:
    mark_context(
        dispatch.LogElapsedTimeContextManager,
        lambda stage: JAX_STAGES.get(getattr(stage, "event", "")),
        announce_jax,
    )


def patch_triton_jit(jit: Any) -> None:
    def announce(kernel: Any, _key: Any, types: Any, _: Any, constants: Any, *__: Any) -> None:
        arguments = {name: str(kind) for name, kind in types.items()}
        arguments.update({kernel.arg_names[at[0]]: str(value) for at, value in constants.items()})
        describe("Compile", kernel.__name__, change_in(id(kernel), arguments))

    mark_pause(jit.JITFunction, "_do_compile", b"triton.compile", announce)


def patch_triton_autotuner(autotuner: Any) -> None:
    def announce(tuner: Any, kwargs: dict[str, Any]) -> None:
        given = {**tuner.nargs, **kwargs}
        # Printing a tensor would read it back.
        key = {
            name: str(given[name])
            for name in tuner.keys
            if isinstance(given.get(name), (int, float, str, tuple))
        }
        describe("Autotune", tuner.base_fn.__name__, change_in(id(tuner), key))

    # Neither is called once a key is in the cache. The first is called once for a new one.
    mark_pause(autotuner.Autotuner, "prune_configs", AUTOTUNE, announce)
    mark_pause(autotuner.Autotuner, "_bench", AUTOTUNE)
