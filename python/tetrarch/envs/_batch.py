"""Many games, stepped together."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _arguments, _native
from .._arguments import Map
from .._position import Position


class Step(NamedTuple):
    """The state of a batch, with a row for each game. No later step changes these arrays."""

    #: What the seat that is to act sees: games, rows, columns, planes.
    observations: NDArray[np.float32]
    action_masks: NDArray[np.bool_]
    #: Who is to act. The even seats are the first side's.
    seats: NDArray[np.uint8]
    #: For the first side and the second: 1 and -1 where a game has just been won.
    rewards: NDArray[np.float32]
    #: Where a game has just ended. The first three arrays then show the next one.
    done: NDArray[np.bool_]


class Batch:
    """`size` games, in each of which one seat acts at every step. One that ends starts again.

    Each game starts on one of `maps` or from one of `openings`, if there are any. In Fruitbots the
    two seats choose in turn, and the second does not see the first's choice.
    """

    def __init__(
        self,
        game: str,
        size: int,
        *,
        seed: int = 0,
        rules: str | None = None,
        variant: str | None = None,
        maps: Map | Iterable[Map] = (),
        openings: str | Iterable[str] = (),
        move_limit: int | None = None,
    ) -> None:
        played = _native.Game(game, rules, variant, move_limit)
        self._batch = _native.Batch(
            played, _arguments.names(maps), _arguments.names(openings)
        )
        self.size = size
        self.observation_shape = tuple(self._batch.shape)
        self.action_count = played.action_count()
        self._seed: int | None = seed

    def reset(
        self, seed: int | None = None, positions: Iterable[Position] | None = None
    ) -> Step:
        """Starts every game afresh, or from one of `positions`. It must come before the first step."""
        states = [position._state for position in positions or ()]
        if positions is not None and len(states) != self.size:
            raise _native.InputError(
                f"expected {self.size} positions, not {len(states)}"
            )
        buffers = self._batch.reset(
            self.size, self._seed if seed is None else seed, states
        )
        self._seed = None
        return self._arrays(buffers)

    def positions(self) -> list[Position]:
        """Each whole game with its moves, and with all that its seats may not see."""
        return [Position._of(state) for state in self._batch.positions()]

    def copy(self) -> Batch:
        """One that goes on by itself, and exactly as this one would."""
        twin = Batch.__new__(Batch)
        vars(twin).update(vars(self), _batch=self._batch.copy())
        return twin

    def __copy__(self) -> Batch:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Batch:
        return self.copy()

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action in each game. If any is illegal, none is taken."""
        if self._seed is not None:
            raise _native.InputError("a batch must be reset before its first step")
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu" or numbers.ndim != 1:
            raise _native.InputError(
                "actions are a row of whole numbers, one for each game"
            )
        return self._arrays(
            self._batch.step(numbers.astype(np.int64, copy=False).tobytes())
        )

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly chosen legal action for each game."""
        return np.frombuffer(self._batch.random_actions(), np.int64)

    def _arrays(self, buffers: list[bytearray]) -> Step:
        observations, masks, seats, rewards, done = buffers
        return Step(
            np.frombuffer(observations, np.float32).reshape(
                -1, *self.observation_shape
            ),
            np.frombuffer(masks, np.bool_).reshape(-1, self.action_count),
            np.frombuffer(seats, np.uint8),
            np.frombuffer(rewards, np.float32).reshape(-1, 2),
            np.frombuffer(done, np.bool_),
        )
