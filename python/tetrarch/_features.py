"""Loading a file of features, and saying how one has failed. The native module calls these."""

from __future__ import annotations

import ctypes
import hashlib
import inspect
import linecache
import math
import reprlib
import sys
import threading
import traceback
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

_HEADING = "Traceback (most recent call last):\n"
_MAX_WEIGHT = 1e6
_SHOWN_FRAMES = 20
_DEBUGGERS = ("bdb", "pydevd", "_pydevd_bundle")
_loading = threading.RLock()


class Stalled(BaseException):
    """Raised within a feature that has not returned in time."""


class _Refusal(Exception):
    """What is wrong with a file that has run."""


def _run(path: Path, source: bytes) -> tuple[ModuleType, list[bytes]]:
    """The file as a module, and the sources of the modules beside it that it imports."""
    module = ModuleType("__features__")
    module.__file__ = str(path)
    # A traceback shows the lines that ran, even if the file has changed since.
    lines = decode_source(source).splitlines(keepends=True)
    linecache.cache[str(path)] = len(source), None, lines, str(path)
    before, writes_none = set(sys.modules), sys.dont_write_bytecode
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.parent))
    # Compiled files would miss an edit within the same second.
    sys.dont_write_bytecode = True
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    finally:
        sys.dont_write_bytecode = writes_none
        sys.path.remove(str(path.parent))
        helpers = _forget_neighbours(path.parent, set(sys.modules) - before)
    return module, helpers


def _forget_neighbours(folder: Path, names: set[str]) -> list[bytes]:
    """So that another file, or this one after an edit, imports its own."""
    sources = []
    for name in sorted(names):
        file = Path(getattr(sys.modules[name], "__file__", None) or "")
        top = folder / name.partition(".")[0]
        if file == top.with_suffix(".py") or (
            file.suffix == ".py" and file.is_relative_to(top)
        ):
            sources.append(file.read_bytes())
            del sys.modules[name]
    return sources


def _public_functions(module: ModuleType) -> dict[str, Callable[..., object]]:
    functions = {
        name: value
        for name, value in vars(module).items()
        if callable(value)
        and not (name.startswith("_") or inspect.isclass(value))
        and getattr(value, "__module__", None) == module.__name__
    }
    if not functions:
        raise _Refusal("defines no feature, as in: def name(board, side): return 0")
    for name, function in functions.items():
        try:
            inspect.signature(function).bind("board", "side")
        except TypeError:
            raise _Refusal(
                f"the feature {name} must take (board, side); "
                f"if it is only a helper, call it _{name}"
            ) from None
    return functions


def _weights(module: ModuleType, names: list[str]) -> dict[str, float]:
    weights = getattr(module, "WEIGHTS", {})
    if not isinstance(weights, dict):
        raise _Refusal("WEIGHTS must be a dict, from features' names to numbers")
    for name, weight in weights.items():
        if name not in names:
            raise _Refusal(f"WEIGHTS has {name!r}, which is no feature of this file")
        if not isinstance(weight, int | float) or not math.fabs(weight) <= _MAX_WEIGHT:
            raise _Refusal(f"WEIGHTS: {name} must be a number within ±1,000,000")
    return dict.fromkeys(names, 1.0) | weights


def load(path: str, source: bytes) -> tuple[list[tuple[str, object, str, float]], str]:
    """Each feature's name, function, line of help and weight, and a hash of their code."""
    with _loading:
        module, helpers = _run(Path(path), source)
    functions = _public_functions(module)
    weights = _weights(module, list(functions))
    features: list[tuple[str, object, str, float]] = [
        (name, it, (inspect.getdoc(it) or "").partition("\n")[0], weights[name])
        for name, it in functions.items()
    ]
    return features, hashlib.sha256(b"\0".join([source, *helpers])).hexdigest()


def _formatted(frames: traceback.StackSummary) -> str:
    ours = (str(Path(__file__).parent), "<frozen ")
    shown = [frame for frame in frames if not frame.filename.startswith(ours)]
    return _HEADING + "".join(traceback.format_list(shown[-_SHOWN_FRAMES:]))


def describe_error(error: BaseException) -> tuple[str | None, str]:
    """What a feature did, or None if it stalled, and its traceback."""
    frames = _formatted(traceback.extract_tb(error.__traceback__))
    if isinstance(error, Stalled):
        return None, frames
    if isinstance(error, _Refusal):
        return str(error), ""
    ending = "".join(traceback.format_exception_only(error))
    summary = f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")
    return f"raised {summary}", frames + ending


def describe_answer(function: Callable[..., Any], answer: object) -> tuple[str, str]:
    """The same for a feature that gave no finite number. The traceback is its first line."""
    what = f"returned {reprlib.repr(answer)}, which is no finite number"
    if (code := getattr(inspect.unwrap(function), "__code__", None)) is None:
        return what, ""
    frame = traceback.FrameSummary(code.co_filename, code.co_firstlineno, code.co_name)
    return what, _formatted(traceback.StackSummary.from_list([frame]))


def stack_of(thread: int) -> str | None:
    """Where a thread is, or None if a debugger has stopped it."""
    frame = sys._current_frames().get(thread)
    if frame is None:
        return ""
    for caller, _ in traceback.walk_stack(frame):
        if caller.f_globals.get("__name__", "").partition(".")[0] in _DEBUGGERS:
            return None
    return _formatted(traceback.extract_stack(frame))


def interrupt(thread: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread), ctypes.py_object(Stalled)
    )
