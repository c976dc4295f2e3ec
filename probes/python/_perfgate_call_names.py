"""Names a callable by what it calls and on which tensors, as "softmax(4096x1024 float32)".

A name must be the same in the next process and the next revision. So it holds no line, address or
variable's name, and beside tensors no number, which is often the very setting that a change tunes.
"""

from __future__ import annotations

import dis
import functools
from collections.abc import Iterable, Iterator
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

MOST_VALUES = 8
MOST_DEPTH = 3
# A larger number is taken for an address or a seed.
LARGEST_SIZE = 1 << 31
ABSENT = object()


def is_tensor(value: Any) -> bool:
    return hasattr(type(value), "shape") and hasattr(type(value), "dtype")


def is_dtype(value: Any) -> bool:
    return type(value).__name__ == "dtype"


def is_called(value: Any) -> bool:
    """An autotuned Triton kernel is not itself callable, but `kernel[grid]` is."""
    return callable(value) or (hasattr(type(value), "run") and hasattr(type(value), "__getitem__"))


def describe_value(value: Any) -> str:
    if is_tensor(value):
        return f"{'x'.join(map(str, value.shape)) or 'scalar'} {describe_value(value.dtype)}"
    if isinstance(value, (list, tuple)):
        return "x".join(map(describe_value, value))
    if value is None or isinstance(value, (int, float, str)):
        return str(value)
    if hasattr(value, "__name__"):
        return str(value.__name__)
    text = str(value)
    return type(value).__name__ if " at 0x" in text else text.replace("torch.", "")


def variables_of(function: FunctionType) -> dict[str, Any]:
    """Those that it has without being given any argument, but for the globals."""
    code = function.__code__
    defaults = reversed(function.__defaults__ or ())
    variables = dict(zip(reversed(code.co_varnames[: code.co_argcount]), defaults))  # noqa: B905
    variables.update(function.__kwdefaults__ or {})
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):  # noqa: B905
        try:
            variables[name] = cell.cell_contents
        except ValueError:
            pass
    return variables


def references(function: FunctionType, given: dict[str, Any]) -> list[tuple[str, Any]]:
    """The variables that its code reads, in order, and their plain attributes. No code is run."""
    variables = {**variables_of(function), **given}
    found: list[tuple[str, Any]] = []
    is_on_last = False
    steps = list(dis.get_instructions(function))
    # What it changes itself, such as a count of its calls, would differ from run to run.
    changed = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    for step in steps:
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD") and is_on_last:
            label, owner = found[-1]
            attribute = getattr(owner, "__dict__", {}).get(step.argval, ABSENT)
            if isinstance(owner, ModuleType):
                found[-1] = (f"{label}.{step.argval}", attribute)
            elif attribute is not ABSENT:
                found[-1] = (step.argval, attribute)
            else:
                found.append((step.argval, getattr(type(owner), step.argval, ABSENT)))
        elif step.opname.startswith(("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_FAST")):
            scope = function.__globals__ if step.opname == "LOAD_GLOBAL" else variables
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            found += [
                (name, ABSENT if name in changed else scope.get(name, ABSENT)) for name in names
            ]
            is_on_last = True
        else:
            is_on_last = False
    return found


def parts_of(function: Any, depth: int = 0) -> tuple[str, list[Any]]:
    """The name of what it calls, and the values that it has for that."""
    given: dict[str, Any] = {}
    if isinstance(function, functools.partial):
        name, values = parts_of(function.func, MOST_DEPTH)
        return name, [*function.args, *function.keywords.values(), *values]
    if isinstance(function, MethodType) and isinstance(function.__func__, FunctionType):
        given = dict.fromkeys(function.__func__.__code__.co_varnames[:1], function.__self__)
        function = function.__func__
    name = str(getattr(function, "__name__", type(function).__name__))
    is_lambda = name == "<lambda>"
    if not isinstance(function, FunctionType) or (depth >= MOST_DEPTH and not is_lambda):
        return name, [function.__self__] if isinstance(function, BuiltinMethodType) else []
    read = references(function, given)
    values = [value for _, value in read]
    callee = next(((label, value) for label, value in read if is_called(value)), None)
    if is_lambda and callee is not None and depth <= MOST_DEPTH:
        label, called = callee
        # What is called with nothing of ours has the tensors itself.
        has_own = any(map(is_tensor, flattened(values)))
        name, further = parts_of(called, MOST_DEPTH + 1 if has_own else depth + 1)
        return label if "." in label or not callable(called) else name, values + further
    return name.strip("<>"), values


def flattened(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        items = list(value.values()) if type(value) is dict else value
        is_small = isinstance(items, (list, tuple)) and len(items) <= MOST_VALUES
        yield from items if is_small else [value]


def describe_call(function: Any) -> str:
    try:
        name, values = parts_of(function)
        values = list(flattened(values))
        has_tensors = any(map(is_tensor, values))
        telling = [
            value
            for value in values
            if is_tensor(value)
            or is_dtype(value)
            or (type(value) is str and value.isidentifier())
            or type(value) is bool
            or (type(value) is int and not has_tensors and abs(value) < LARGEST_SIZE)
        ]
        # A tensor that is read twice is one tensor.
        once = {id(value) if is_tensor(value) else -n: value for n, value in enumerate(telling)}
        return f"{name}({', '.join(map(describe_value, list(once.values())[:MOST_VALUES]))})"
    except Exception:
        return "do_bench"
