"""Othello, Lines of Action, Pac-Man Capture the Flag and Fruitbots: rules, engines and matches.

`tetrarch.envs` has the learning environments.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _command, _native
from ._contests import (
    Fault,
    MatchResult,
    Standing,
    TournamentResult,
    match,
    standings,
    tournament,
)
from ._native import Board, Error, InputError
from ._position import Choice, Evaluation, Feature, Position, View
from ._records import Annotation, Record, Variation, read_records, write_records

__all__ = [
    "GAMES",
    "Annotation",
    "Board",
    "Choice",
    "Error",
    "Evaluation",
    "Fault",
    "Feature",
    "InputError",
    "MatchResult",
    "Position",
    "Record",
    "Standing",
    "TournamentResult",
    "Variation",
    "View",
    "match",
    "read_records",
    "standings",
    "tournament",
    "write_records",
]
__version__ = _native.VERSION

GAMES = tuple(_native.GAMES)

_native.declare_command(_command.WORDS, _command.PACKAGE)

if TYPE_CHECKING:
    from . import envs as envs
else:

    def __getattr__(name: str) -> object:
        # It needs an extra, and is slow to import.
        if name == "envs":
            return import_module(".envs", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
