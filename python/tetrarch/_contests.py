"""Matches, tournaments and their results."""

import json
import os
import subprocess
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from . import _arguments, _command, _native
from ._arguments import Map, Path
from ._position import Position, View

#: A spec as on the command line, or a function from a Position, or a View, to a move.
Player: TypeAlias = Path | Callable[[Any], str]
_BAD_INPUT = 2


@dataclass(frozen=True)
class Fault:
    """The games that player `a` or `b` lost for one reason, and what it did in the first."""

    player: str
    reason: str
    games: int
    detail: str


@dataclass(frozen=True)
class MatchResult:
    """A match from A's side. What cannot be told is None."""

    games: int
    wins: int
    draws: int
    losses: int
    #: A's share of the points, from 0 to 1.
    score: float | None
    elo: float | None
    #: Half of its 95% interval.
    elo_error: float | None
    #: What the sequential test decided.
    passed: bool | None
    faults: list[Fault]
    cpu_seconds: tuple[float, float]
    #: Games that repeated an earlier one, and so add no evidence.
    repeats: int
    #: Those that did not come from the database.
    played_now: int
    #: The likelihood that A is the stronger, from 0 to 1.
    los: float | None
    #: The games on fresh openings that would tell as much.
    effective_games: int
    #: The player that the verdict calls the stronger: "a" or "b".
    stronger: str | None
    verdict: str
    #: Why the match ended early, if more games would have added nothing.
    stopped: str | None


@dataclass(frozen=True)
class Standing:
    """One player's line. Staff have no rank, and `broken` says why an entry failed its check."""

    name: str
    rank: int | None
    points: float
    games: int
    wins: int
    draws: int
    losses: int
    byes: int
    faults: int
    rating: float | None
    rating_error: float | None
    staff: bool
    broken: str | None


@dataclass(frozen=True)
class TournamentResult:
    games: int
    played_now: int
    standings: list[Standing]
    #: The winner of the knockout, if there is one.
    champion: str | None = None


def _seated(player: Player) -> tuple[str, object]:
    if not callable(player):
        return os.fspath(player), None
    name = getattr(player, "__name__", type(player).__name__)

    def call(
        seat: int, state: _native.State | None, view: tuple[list[str], str]
    ) -> str:
        move = player(View(seat, *view) if state is None else Position._of(state))
        if not isinstance(move, str):
            raise TypeError(f"{name} returned {move!r}, and not one of legal_moves()")
        return move

    return name, call


def _match_result(summary: dict[str, Any]) -> MatchResult:
    """From the object that `tetrarch match --json` prints."""
    accepted = summary["sprt"]["accepted"] if summary["sprt"] else None
    values: dict[str, Any] = summary | {
        "passed": None if accepted is None else accepted == "H1",
        "faults": [
            Fault(player, kind["reason"], kind["games"], kind["detail"])
            for player, kinds in summary["fault_reasons"].items()
            for kind in kinds
        ],
        "cpu_seconds": (summary["cpu_seconds"]["a"], summary["cpu_seconds"]["b"]),
    }
    return MatchResult(**{it.name: values[it.name] for it in fields(MatchResult)})


def match(
    game: str,
    a: Player,
    b: Player,
    *,
    games: int = 100,
    time: float | str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    clock: str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    rules: str | None = None,
    variant: str | None = None,
    maps: Map | Iterable[Map] = (),
    openings: str | Iterable[str] = (),
    move_limit: int | None = None,
    sprt: tuple[float, float] | None = None,
    database: Path | None = None,
    notes: bool = False,
) -> MatchResult:
    """Plays pairs of games, as `tetrarch match` does. An opening is moves or a position.

    A function is called on this thread, so `jobs` is then 1 by default, and otherwise all cores.
    Its illegal move loses a game, and its exception ends the match and is raised here.
    With `notes`, the database keeps what the players say of each move.
    """
    if games < 1:
        raise _native.InputError("a match needs at least one game")
    usual_jobs = 1 if callable(a) or callable(b) else _arguments.cores()
    terms = {
        "games": games,
        "limit": _arguments.limit(time=time, depth=depth, nodes=nodes, clock=clock),
        "maps": _arguments.names(maps),
        "openings": _arguments.names(openings),
        "seed": seed,
        "jobs": usual_jobs if jobs is None else jobs,
        "sprt": sprt,
        "database": database,
        "notes": notes,
    }
    played = _native.Game(game, rules, variant, move_limit)
    summary = json.loads(_native.play_match(played, [_seated(a), _seated(b)], terms))
    for notice in summary["notices"]:
        warnings.warn(notice, stacklevel=2)
    return _match_result(summary)


def standings(database: Path) -> list[Standing]:
    """The table of a database's tournament, or of all its matches."""
    return [Standing(**line) for line in json.loads(_native.standings(database))]


def tournament(
    file: Path, *, jobs: int | None = None, cluster: str | None = None
) -> TournamentResult:
    """Plays what is left of a tournament, as `tetrarch tournament` does.

    `cluster` is a Dask scheduler's address or file, or `local`.
    """
    flags = {"jobs": jobs, "cluster": cluster}
    words = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    # In a process of its own, so that the lock on the database lasts no longer than the run.
    with subprocess.Popen(
        [*_command.WORDS, "tournament", "--json", *words, "--", file],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as run:
        try:
            output, errors = run.communicate()
        except BaseException:
            # Its database survives that, and a later run resumes.
            run.terminate()
            raise
    if run.returncode != 0:
        kind = _native.InputError if run.returncode == _BAD_INPUT else _native.Error
        cause = f"\n{errors}".rpartition("\nerror: ")[2].strip()
        raise kind(cause or f"the tournament ended with status {run.returncode}")
    for line in errors.splitlines():
        warnings.warn(line.removeprefix("note: "), stacklevel=2)
    result = json.loads(output.splitlines()[-1])
    lines = [Standing(**line) for line in result["standings"]]
    return TournamentResult(
        result["games"], result["played_now"], lines, result["champion"]
    )
