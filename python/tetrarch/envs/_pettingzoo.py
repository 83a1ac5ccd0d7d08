"""PettingZoo's environments."""

import copy
import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import aec_to_parallel
from pettingzoo.utils.wrappers.order_enforcing import OrderEnforcingWrapper

from .. import _arguments, _native
from .._arguments import Map
from .._position import Position, planes_array

Observation: TypeAlias = dict[str, NDArray[Any]]
RENDER_MODES = ["human", "ansi", "svg"]


class Environment(AECEnv[str, Observation, Any]):
    """One game, with an agent for each seat."""

    def __init__(
        self, game: _native.Game, maps: list[str], render_mode: str | None
    ) -> None:
        first_turn = game.start(None, None, 0).seats()
        self.metadata = {
            "name": f"{game.name()}_v0",
            "render_modes": RENDER_MODES,
            "is_parallelizable": len(first_turn) > 1,
        }
        if render_mode not in (None, *RENDER_MODES):
            raise _native.InputError(
                f"render_mode is human, ansi or svg, not {render_mode!r}"
            )
        self.render_mode = render_mode
        self._game, self._maps = game, maps
        self._random = np.random.default_rng()
        sides, seats = game.sides(), range(game.seat_count())
        self.possible_agents = [f"{sides[seat % 2]}_{seat // 2}" for seat in seats]
        shape = _native.Batch(game, maps, []).shape
        self.planes_space = spaces.Box(0, 1, shape, np.float32)
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=copy.deepcopy(self.planes_space),
                action_mask=spaces.Box(0, 1, [game.action_count()], np.int8),
            )
            for agent in self.possible_agents
        }
        self.action_spaces = {
            agent: spaces.Discrete(game.action_count())
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def position(self) -> Position:
        """The whole game, with all that its agents may not see."""
        return Position._of(self._state)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        map = self._maps[self._random.integers(len(self._maps))] if self._maps else None
        self._state = self._game.start(None, map, int(self._random.integers(2**63)))
        #: The moves of a simultaneous turn that have been chosen so far.
        self._chosen: list[str] = []
        #: Where something is hidden, the moment at which each seat last had a look.
        self._seen: dict[int, _native.State] = {}
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._state.seats()[0]]

    def _planes(self, seat: int) -> NDArray[np.float32]:
        state, seats = self._state, self._state.seats()
        if seat in seats:
            return planes_array(state.planes(seat))
        if (briefing := state.briefing(seat)) is None:
            # Nothing is hidden, and the planes are the mover's pieces and then the other side's.
            mover = len(state.history().split()) % 2
            return planes_array(state.planes(None))[
                ..., :: 1 if seat == mover else -1
            ].copy()
        latest = self._seen.get(seat) if seats else state
        return planes_array(briefing if latest is None else latest.planes(seat))

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        mask = np.zeros(self._game.action_count(), np.int8)
        if seat in self._state.seats():
            mask[self._state.legal_actions(seat)] = 1
        return {"observation": self._planes(seat), "action_mask": mask}

    def step(self, action: int | None) -> None:
        agent, state = self.agent_selection, self._state
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        seat = self.possible_agents.index(agent)
        legal = dict(
            zip(state.legal_actions(seat), state.legal_moves(seat), strict=True)
        )
        if action is None or operator.index(action) not in legal:
            raise _native.InputError(
                f"{agent}: {action} is illegal; the actions are {[*legal]}"
            )
        self._chosen.append(legal[operator.index(action)])
        self._seen[seat] = state
        if len(self._chosen) == len(state.seats()):
            self._state, self._chosen = state.play("".join(self._chosen)), []
            if self.render_mode == "human":
                self.render()
        if (outcome := self._state.outcome()) is None:
            self.agent_selection = self.possible_agents[
                self._state.seats()[len(self._chosen)]
            ]
            return
        for seat, agent in enumerate(self.agents):
            has_won = outcome[0] == self._game.sides()[seat % 2]
            self.rewards[agent] = (
                0.0 if outcome[0] == "draw" else 1.0 if has_won else -1.0
            )
            self.terminations[agent], self.infos[agent] = True, {"score": outcome[1]}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._state.picture(), end="\n\n")
        if self.render_mode in (None, "human"):
            return None
        return self._state.svg() if self.render_mode == "svg" else self._state.text()

    def close(self) -> None:
        pass


def env(
    game: str,
    *,
    rules: str | None = None,
    variant: str | None = None,
    maps: Map | Iterable[Map] = (),
    move_limit: int | None = None,
    render_mode: str | None = None,
) -> AECEnv[str, Observation, Any]:
    """A game in which agents act in turn. Each reset draws one of `maps`, if there are any."""
    played = _native.Game(game, rules, variant, move_limit)
    return OrderEnforcingWrapper(
        Environment(played, _arguments.names(maps), render_mode)
    )


def parallel_env(
    game: str,
    *,
    rules: str | None = None,
    maps: Map | Iterable[Map] = (),
    render_mode: str | None = None,
) -> ParallelEnv[str, Observation, Any]:
    """The same for Fruitbots, with both agents' actions in one step."""
    in_turn = env(game, rules=rules, maps=maps, render_mode=render_mode)
    if not in_turn.metadata["is_parallelizable"]:
        raise _native.InputError(f"the agents of {game} act in turn; use env")
    return aec_to_parallel(in_turn)
