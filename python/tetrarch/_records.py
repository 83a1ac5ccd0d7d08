"""Recorded games."""

from __future__ import annotations

import json
import os
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from . import _native
from ._arguments import Path
from ._position import Position

_SHOWN_ERRORS = 10


@dataclass(frozen=True)
class Annotation:
    """What is said of one move, and what else could have been played."""

    comment: str = ""
    #: PGN's glyphs: 1 to 6 are `!`, `?`, `!!`, `??`, `!?` and `?!`.
    marks: tuple[int, ...] = ()
    #: The move's value for its player.
    score: float | None = None
    seconds: float | None = None
    #: Its other properties in SGF.
    properties: tuple[tuple[str, str], ...] = ()
    #: Lines to play in its place.
    variations: tuple[Variation, ...] = ()


@dataclass(frozen=True)
class Variation:
    """A line beside another. Its moves are numbered from 1."""

    moves: tuple[str, ...]
    annotations: dict[int, Annotation] = field(default_factory=dict)


def _annotations(tree: dict[int, dict[str, Any]]) -> dict[int, Annotation]:
    return {
        number: Annotation(
            fields["comment"],
            tuple(fields["marks"]),
            fields["score"],
            fields["seconds"],
            tuple(fields["properties"]),
            tuple(
                Variation(tuple(line["moves"]), _annotations(line["annotations"]))
                for line in fields["variations"]
            ),
        )
        for number, fields in tree.items()
    }


@dataclass(frozen=True)
class Record:
    """A game, which may stop early, and what is known of it."""

    #: Where it ends. That has its `start` and its `moves`.
    position: Position
    #: The first side's, and the second's.
    players: tuple[str, str] = ("", "")
    date: str = ""
    event: str = ""
    #: The winning side, `draw`, or `neither` if both forfeited.
    result: str | None = None
    #: How it came about, such as `finished`, `resigned` or `time`.
    reason: str | None = None
    #: Its number in its file.
    id: int = 1
    ratings: tuple[str, str] = field(default=("", ""), compare=False)
    #: Its other tags, under the names that its file has for them.
    tags: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    #: By the number of the move, from 1. The one at 0 comes before the first move.
    annotations: dict[int, Annotation] = field(
        default_factory=dict, repr=False, compare=False
    )
    #: What its player said of each action, such as `score` and `line`, if any said anything.
    #: A turn of Fruitbots has two actions. They are written only as they were read.
    notes: tuple[dict[str, Any], ...] = field(default=(), repr=False, compare=False)
    _original: _native.Original | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.result is None and self.position.is_over:
            object.__setattr__(self, "result", self.position.result)
            object.__setattr__(self, "reason", "finished")

    def __getstate__(self) -> dict[str, object]:
        """A pickle or a copy has only the public fields."""
        return {**vars(self), "_original": None}

    def __setstate__(self, state: dict[str, object]) -> None:
        """A pickle of version 1 has no tags, annotations or notes."""
        vars(self).update({"tags": {}, "annotations": {}, "notes": (), **state})


def read_records(
    game: str, path: Path, *, rules: str | None = None, variant: str | None = None
) -> Iterator[Record]:
    """The games of a database, or of a file in any format that `tetrarch replay` reads.

    A damaged game loses no other: InputError is raised after the last good one.
    """
    played = _native.Game(game, None, variant, None)
    found = _on_one_thread(
        _native.Records(played, path, rules), threading.current_thread()
    )
    return _good_records(found, os.fspath(path))


def _on_one_thread(found: Iterator[Any], thread: threading.Thread) -> Iterator[Any]:
    while threading.current_thread() is thread:
        if (item := next(found, None)) is None:
            return
        yield item
    raise _native.Error("records must be read on the thread that opened their file")


def _good_records(found: Iterator[Any], name: str) -> Iterator[Record]:
    errors: list[str] = []
    games = damaged = 0
    for item in found:
        if len(item) == 3:
            state, facts, original = item
            facts["players"] = tuple(facts["players"])
            facts["ratings"] = tuple(facts["ratings"])
            facts["annotations"] = _annotations(facts["annotations"])
            facts["notes"] = tuple(json.loads(original.notes() or "[]"))
            games += 1
            yield Record(Position._of(state), **facts, _original=original)
        elif item[0]:
            damaged += 1
            errors = [*errors, item[1]][:_SHOWN_ERRORS]
        else:
            warnings.warn(f"{name}: {item[1]}", stacklevel=2)
    if damaged > len(errors):
        errors.append(f"and {damaged - len(errors)} more")
    if errors or not games:
        raise _native.InputError(f"{name}: {'; '.join(errors) or 'holds no games'}")


def write_records(
    path: Path, records: Iterable[Record | Position], *, format: str | None = None
) -> dict[str, int]:
    """Writes a whole file, or none, in the format named or that of its extension.

    It replaces a file of that name, unless another program of ours is writing that.
    Returns what the format could not hold, each with the number of games that lost it.
    """
    whole = (Record(game) if isinstance(game, Position) else game for game in records)
    games = [(game.position._state, game, game._original) for game in whole]
    return _native.write_records(path, format, games)
