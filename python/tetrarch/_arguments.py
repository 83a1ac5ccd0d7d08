"""Arguments in the forms that the native module takes."""

import os
from collections.abc import Iterable
from typing import TypeAlias

from ._native import InputError

Path: TypeAlias = str | os.PathLike[str]
#: A built-in maze's name, a file, or a board's number.
Map: TypeAlias = Path | int


def limit(**given: str | float | None) -> tuple[str, str] | None:
    """The one of `time`, `depth`, `nodes` and `clock` that is given. A bare time is in seconds."""
    found = [(kind, value) for kind, value in given.items() if value is not None]
    if len(found) > 1:
        raise InputError(f"give only one of {', '.join(given)}")
    for kind, value in found:
        is_seconds = kind in ("time", "clock") and not isinstance(value, str)
        return kind, f"{value:.6f}s" if is_seconds else str(value)
    return None


def name(map: Map) -> str:
    return os.fspath(map) if isinstance(map, os.PathLike) else str(map)


def names(given: Map | Iterable[Map]) -> list[str]:
    """A list, even if only one was given."""
    if isinstance(given, str | int | os.PathLike):
        return [name(given)]
    return [name(one) for one in given]


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), 256)
    return min(os.cpu_count() or 1, 256)
