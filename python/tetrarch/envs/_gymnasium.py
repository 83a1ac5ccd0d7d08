"""Gymnasium's environment: one side of a game, against a fixed opponent."""

import operator
import os
from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .. import _arguments, _native
from .._arguments import Map
from .._contests import Player
from .._position import Position, View
from ._pettingzoo import RENDER_MODES, Environment

Planes = NDArray[np.float32]


class GymEnv(gymnasium.Env[Planes, Any]):
    """The agent plays every seat of one side, and `opponent` the other's.

    `opponent` is a spec or a function, as in `match`. A spec has a few thousand nodes a move
    unless it is given `time`, `depth` or `nodes`. `side` is 0 or 1, or else drawn for each game.

    An illegal action loses the game, so that a learner which ignores `action_masks()` can run.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        opponent: Player = "random",
        *,
        side: int | None = None,
        time: float | str | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        rules: str | None = None,
        variant: str | None = None,
        maps: Map | Iterable[Map] = (),
        move_limit: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if side not in (None, 0, 1):
            raise _native.InputError(f"side is 0, 1 or None, not {side!r}")
        played = _native.Game(game, rules, variant, move_limit)
        self._game = Environment(played, _arguments.names(maps), render_mode)
        self.render_mode = render_mode
        agent = self._game.possible_agents[0]
        self.observation_space = self._game.planes_space
        self.action_space = self._game.action_space(agent)
        limit = _arguments.limit(time=time, depth=depth, nodes=nodes)
        self._opponent = (
            opponent
            if callable(opponent)
            else _native.Opponent(
                played.start(None, None, 0), os.fspath(opponent), limit
            )
        )
        self._given_side = side
        self._is_running = False

    @property
    def position(self) -> Position:
        """The whole game, with all that the agent may not see."""
        return self._game.position

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        super().reset(seed=seed)
        game_seed, opponents_seed, side = map(
            int, self.np_random.integers(2**63, size=3)
        )
        self._side = side % 2 if self._given_side is None else self._given_side
        self._game.reset(game_seed)
        if isinstance(self._opponent, _native.Opponent):
            self._opponent.new_game(
                self.position._state, 1 - self._side, opponents_seed
            )
        self._let_opponent_move()
        self._is_running = True
        return self._observe()

    def step(self, action: Any) -> tuple[Planes, float, bool, bool, dict[str, Any]]:
        if not self._is_running:
            raise _native.InputError("no game is under way; call reset")
        number = operator.index(action)
        is_legal = 0 <= number < len(mask := self.action_masks()) and bool(mask[number])
        if is_legal:
            self._game.step(number)
            self._let_opponent_move()
        self._is_running = is_legal and not self.position.is_over
        planes, info = self._observe()
        reward = self._game.rewards[self._agent()] if is_legal else -1.0
        return (
            planes,
            reward,
            not self._is_running,
            False,
            info | {"illegal": not is_legal},
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal, under the name that maskable learners look for."""
        mask: NDArray[np.bool_] = self._game.observe(self._agent())["action_mask"] > 0
        return mask

    def render(self) -> Any:
        return self._game.render()

    def _seat_to_act(self) -> int:
        return self._game.possible_agents.index(self._game.agent_selection)

    def _agent(self) -> str:
        """The agent's seat that is to act, or at the end its first."""
        seat = self._side if self.position.is_over else self._seat_to_act()
        return self._game.possible_agents[seat]

    def _observe(self) -> tuple[Planes, dict[str, Any]]:
        seen = self._game.observe(self._agent())
        info = {"action_mask": seen["action_mask"], "side": self._side}
        return seen["observation"], info | self._game.infos[self._agent()]

    def _let_opponent_move(self) -> None:
        while not (position := self.position).is_over:
            if (seat := self._seat_to_act()) % 2 == self._side:
                return
            self._game.step(position.action(self._opponents_move(position, seat), seat))

    def _opponents_move(self, position: Position, seat: int) -> str:
        state = position._state
        if isinstance(self._opponent, _native.Opponent):
            return self._opponent.choose(state, seat)
        if (own := state.seen_by(seat)) is not None:
            return self._opponent(Position._of(own))
        return self._opponent(
            View(seat, state.legal_moves(seat), state.observation(seat))
        )


for _name in _native.GAMES:
    gymnasium.register(
        f"tetrarch/{_name}-v0", "tetrarch.envs:GymEnv", kwargs={"game": _name}
    )
