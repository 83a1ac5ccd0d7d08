"""Positions, and what engines make of them."""

from __future__ import annotations

import functools
import json
import operator
import time as clock
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from . import _arguments, _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Choice:
    """The answer of a search or a solver. What the player does not tell is None."""

    move: str | None
    #: For the seat that moves, in the player's own units.
    score: float | None
    #: Whether the score is the proven result of perfect play.
    exact: bool
    depth: int | None
    nodes: int | None
    #: The expected line.
    pv: list[str]
    seconds: float
    #: Whatever else the player says, such as a mixed `strategy` in Fruitbots.
    notes: dict[str, Any] = field(repr=False)
    #: What stands behind the score. If it is `proved`, the winner might win sooner.
    certainty: Literal["exact", "proved", "selective", "heuristic"] | None = None
    #: The confidence level of a selective search, in percent.
    confidence: int | None = None
    #: With `all_moves`, a choice for each legal move, the best first.
    ranking: tuple[Choice, ...] = field(default=(), repr=False)


def _timed_choice(think: Callable[[], str]) -> Choice:
    start = clock.perf_counter()
    return _choice(think(), clock.perf_counter() - start)


def _choice(answer: str, seconds: float) -> Choice:
    notes = json.loads(answer)
    move, line = notes.pop("move", None), notes.pop("line", None)
    line = line or ([move] if move else [])
    certainty = notes.pop("certainty") if notes.get("score") is not None else None
    return Choice(
        move=move or next(iter(line), None),
        score=notes.pop("score", None),
        exact=notes.pop("exact", False),
        depth=notes.pop("depth", None),
        nodes=notes.pop("nodes", None),
        pv=line,
        seconds=seconds,
        notes=notes,
        certainty=certainty,
        confidence=notes.pop("confidence") if certainty == "selective" else None,
    )


@dataclass(frozen=True)
class Feature:
    """One term of an evaluation: each side's raw value, its weight, and what it adds."""

    mover: float
    opponent: float
    weight: float
    share: float


@dataclass(frozen=True)
class Evaluation:
    """A player's view of a position without search. The score is heuristic, and for the mover."""

    score: float
    features: dict[str, Feature]


def planes_array(planes: tuple[bytearray, list[int]]) -> NDArray[np.float32]:
    import numpy as np

    return np.frombuffer(planes[0], np.float32).reshape(planes[1])


class Position:
    """A game at one moment, with the moves that led there. It never changes.

    It starts from `position`, in the game's notation, or on `map`, or else as usual, and then
    `moves` are played. `seed` decides all chance: a Fruitbots board if none is named, and in
    Capture the Flag who starts and what the sonar reads.
    """

    __slots__ = ("_state",)

    def __init__(
        self,
        game: str,
        position: str | None = None,
        moves: str | Iterable[str] = "",
        *,
        rules: str | None = None,
        variant: str | None = None,
        map: _arguments.Map | None = None,
        move_limit: int | None = None,
        seed: int = 0,
    ) -> None:
        place = None if map is None else _arguments.name(map)
        start = _native.Game(game, rules, variant, move_limit).start(
            position, place, seed
        )
        self._state = start.play(moves if isinstance(moves, str) else " ".join(moves))

    @classmethod
    def _of(cls, state: _native.State) -> Position:
        position = cls.__new__(cls)
        position._state = state
        return position

    @property
    def game(self) -> str:
        return self._state.game().name()

    @property
    def rules(self) -> str:
        return self._state.game().rules()

    @property
    def sides(self) -> tuple[str, str]:
        """The names of the first side and the second, such as `black` and `white`."""
        first, second = self._state.game().sides()
        return first, second

    @property
    def opening(self) -> str | None:
        """The name of its opening, in Othello."""
        return self._state.opening()

    @property
    def to_move(self) -> list[int]:
        """The seats that must act: both in Fruitbots, none at the end. Even ones are the first side's."""
        return self._state.seats()

    @property
    def start(self) -> Position:
        """The position before `moves`."""
        return Position._of(self._state.first())

    @property
    def moves(self) -> list[str]:
        """The moves since the start, passes included."""
        return self._state.history().split()

    @property
    def is_over(self) -> bool:
        return not self._state.seats()

    @property
    def result(self) -> str | None:
        """The winning side or `draw`, once the game is over."""
        outcome = self._state.outcome()
        return outcome[0] if outcome else None

    @property
    def score(self) -> float | None:
        """The first side's final score, once the game is over."""
        outcome = self._state.outcome()
        return outcome[1] if outcome else None

    def legal_moves(self, seat: int | None = None) -> list[str]:
        """Those of a seat that is to move, by default the first. A forced pass is `pass`."""
        return self._state.legal_moves(seat)

    def play(self, *moves: str) -> Position:
        """The position after some moves. One of Fruitbots has a letter for each side, as in `EN`."""
        return Position._of(self._state.play(" ".join(moves)))

    def observation(self, seat: int | None = None) -> dict[str, Any]:
        """All that a seat that is to move may know, as the JSON protocol would send it."""
        observation: dict[str, Any] = json.loads(self._state.observation(seat))
        return observation

    @property
    def board(self) -> _native.Board:
        """The pieces and squares of Othello or Lines of Action, as a feature sees them."""
        return self._state.board()

    def planes(self, seat: int | None = None) -> NDArray[np.float32]:
        """What a seat that is to move sees, as the environments give it. It needs NumPy."""
        return planes_array(self._state.planes(seat))

    @classmethod
    def from_planes(
        cls, game: str, planes: ArrayLike, seat: int = 0, *, rules: str | None = None
    ) -> Position:
        """The position of Othello or Lines of Action in which `seat` is to move and sees these."""
        import numpy as np

        cells = np.asarray(planes)
        width = len(cells) if cells.ndim == 3 else 0
        is_small = game == "loa" and 4 <= width < 8
        board = cls(game, variant=f"{width}x{width}" if is_small else None).board
        shape = board.size, board.size, 2
        if cells.shape != shape:
            raise _native.InputError(
                f"planes have the shape {shape}, not {cells.shape}"
            )
        if not np.isin(cells, (0, 1)).all() or cells.all(axis=2).any():
            raise _native.InputError(
                "planes hold 0 and 1, and one piece on a square at most"
            )
        pieces = [
            sum(1 << 8 * y + x for y, x in np.argwhere(cells[..., plane]).tolist())
            for plane in ((1, 0) if seat else (0, 1))
        ]
        return cls(game, str(board._with_pieces(pieces, seat)), rules=rules)

    def legal_actions(self, seat: int | None = None) -> list[int]:
        """The environments' numbers for `legal_moves`, in the same order."""
        return self._state.legal_actions(seat)

    def action_mask(self, seat: int | None = None) -> NDArray[np.bool_]:
        """For each action's number, whether it is legal. It needs NumPy."""
        import numpy as np

        mask = np.zeros(self._state.game().action_count(), np.bool_)
        mask[self.legal_actions(seat)] = True
        return mask

    def action(self, move: str, seat: int | None = None) -> int:
        """The number of a legal move."""
        return self._state.action(move, seat)

    def move(self, action: int, seat: int | None = None) -> str:
        """The legal move of that number."""
        actions = self.legal_actions(seat)
        if (number := operator.index(action)) not in actions:
            raise _native.InputError(f"{number} is illegal; the actions are {actions}")
        return self.legal_moves(seat)[actions.index(number)]

    def _as_feature(
        self, evaluate: Callable[[Position], float]
    ) -> Callable[[_native.Board, int], float]:
        game = self._state.game()

        @functools.wraps(evaluate)
        def feature(board: _native.Board, side: int) -> float:
            if side != board.mover:
                return 0.0
            return evaluate(Position._of(game.start(str(board), None, 0)))

        return feature

    def search(
        self,
        player: str | None = None,
        *,
        evaluate: Callable[[Position], float] | None = None,
        all_moves: bool = False,
        time: float | str | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        threads: int = 1,
        hash: int = 16,
        seat: int | None = None,
        seed: int = 0,
    ) -> Choice:
        """Asks any player, as the command line names it, for a move. It takes a second by default.

        That is `best` unless it is named. `time` is in seconds, or text such as `100ms`, and `hash`
        is in MB.

        In Othello and Lines of Action, `evaluate` gives the value of a position for the side to
        move, which alpha-beta then searches. `all_moves` fills the choice's `ranking`.
        """
        if player is None:
            player = "best" if evaluate is None else "classic:only=evaluate"
        limit = _arguments.limit(time=time, depth=depth, nodes=nodes)
        options = {"player": player, "limit": limit, "threads": threads, "hash": hash}
        if evaluate is None and not all_moves:
            return _timed_choice(
                lambda: _native.search(self._state, options, seat, seed)
            )
        feature = None if evaluate is None else self._as_feature(evaluate)
        start = clock.perf_counter()
        answers = _native.analyse(self._state, options, feature, all_moves, seed)
        seconds = clock.perf_counter() - start
        ranking = tuple(_choice(answer, seconds) for answer in answers)
        return replace(ranking[0], ranking=ranking) if all_moves else ranking[0]

    def solve(
        self,
        *,
        outcome_only: bool = False,
        time: float | str | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        threads: int = 1,
        hash: int = 64,
    ) -> Choice:
        """The result of perfect play. If a limit ends the work first, it is not `exact`.

        `outcome_only` proves a win or a loss by any margin and at any distance, which is quicker.
        """
        limit = _arguments.limit(time=time, depth=depth, nodes=nodes)
        options = {"player": "best", "limit": limit, "threads": threads, "hash": hash}
        return _timed_choice(lambda: _native.solve(self._state, options, outcome_only))

    def evaluate(self, player: str = "best", *, seat: int | None = None) -> Evaluation:
        """A built-in player's features, and the score that they add up to."""
        terms = _native.evaluate(self._state, player, seat)
        features = {name: Feature(*values) for name, *values in terms}
        return Evaluation(sum(term[-1] for term in terms), features)

    def _key(self) -> tuple[object, ...]:
        # The text of a position may leave out its map.
        has_notation = self._state.game().has_positions()
        place = str(self) if has_notation else self._state.__getnewargs__()[1:]
        return self.game, self.rules, place

    def __eq__(self, other: object) -> bool:
        """By any moves, but in Capture the Flag only by the same ones from the same start."""
        if not isinstance(other, Position):
            return NotImplemented
        return self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return self._state.text()

    def __repr__(self) -> str:
        return f"<Position of {self.game}: {self}>"

    def _repr_svg_(self) -> str:
        return self._state.svg()

    def __copy__(self) -> Position:
        return self

    def __deepcopy__(self, memo: object) -> Position:
        return self


class View:
    """What a function is given to play Capture the Flag: only what its seat may know."""

    def __init__(self, seat: int, moves: list[str], observation: str) -> None:
        self.seat = seat
        self._moves = moves
        self._observation = observation

    def legal_moves(self) -> list[str]:
        return list(self._moves)

    def observation(self) -> dict[str, Any]:
        """As the JSON protocol would send it."""
        observation: dict[str, Any] = json.loads(self._observation)
        return observation
