"""The class from which a team's agents derive."""

from __future__ import annotations

import random
from typing import Any, Sequence

import distance_calculator
import util  # noqa: F401 (teams reach it through this module)
from game import Agent

# The host puts these into the notes on each move. A drawing stays until it is cleared.
_drawing: dict[Any, Any] = {}
_beliefs: list[Any] = []


class AgentFactory:
    def __init__(self, is_red: bool, **args: Any) -> None:
        self.is_red = is_red

    def get_agent(self, index: int) -> Agent:
        raise NotImplementedError("get_agent has not been written")


class RandomAgent(Agent):
    def get_action(self, state: Any) -> str:
        return str(random.choice(state.get_legal_actions(self.index)))


class CaptureAgent(Agent):
    """Override `choose_action`, and for any set-up `register_initial_state`."""

    def __init__(self, index: int, time_for_computing: float = 0.1) -> None:
        self.index = index
        self.red: bool | None = None
        self.distancer: Any = None
        self.display = None
        self.agentsOnTeam: list[int] | None = None
        self.timeForComputing = time_for_computing
        self._forget()

    def _forget(self) -> None:
        self.observation_history: list[Any] = []
        # One spelling has this name in camel case among others that are not.
        self.observationHistory = self.observation_history

    def register_initial_state(self, game_state: Any) -> None:
        self.red = game_state.is_on_red_team(self.index)
        self.register_team(self.get_team(game_state))
        self.distancer = distance_calculator.Distancer(game_state.data.layout)
        self.distancer.get_maze_distances()

    def register_team(self, agents_on_team: list[int]) -> None:
        self.agentsOnTeam = agents_on_team

    def final(self, game_state: Any) -> None:
        self._forget()

    def observation_function(self, game_state: Any) -> Any:
        if game_state._observer == self.index:
            return game_state
        return game_state.make_observation(self.index)

    def get_action(self, game_state: Any) -> str:
        self.observation_history.append(game_state)
        return self.choose_action(game_state)

    def choose_action(self, game_state: Any) -> str:
        raise NotImplementedError("choose_action has not been written")

    def get_food(self, game_state: Any) -> Any:
        """The grid of dots that this team is after."""
        return game_state.get_blue_food() if self.red else game_state.get_red_food()

    def get_food_you_are_defending(self, game_state: Any) -> Any:
        return game_state.get_red_food() if self.red else game_state.get_blue_food()

    def get_capsules(self, game_state: Any) -> Any:
        return (
            game_state.get_blue_capsules()
            if self.red
            else game_state.get_red_capsules()
        )

    def get_capsules_you_are_defending(self, game_state: Any) -> Any:
        return (
            game_state.get_red_capsules()
            if self.red
            else game_state.get_blue_capsules()
        )

    def get_opponents(self, game_state: Any) -> Any:
        return (
            game_state.get_blue_team_indices()
            if self.red
            else game_state.get_red_team_indices()
        )

    def get_team(self, game_state: Any) -> Any:
        return (
            game_state.get_red_team_indices()
            if self.red
            else game_state.get_blue_team_indices()
        )

    def get_score(self, game_state: Any) -> Any:
        """From this team's side."""
        return game_state.get_score() if self.red else -game_state.get_score()

    def get_maze_distance(self, pos1: Any, pos2: Any) -> Any:
        return self.distancer.get_distance(pos1, pos2)

    def get_previous_observation(self) -> Any:
        """None on the first move."""
        return (
            self.observation_history[-2] if len(self.observation_history) > 1 else None
        )

    def get_current_observation(self) -> Any:
        return self.observation_history[-1]

    def debug_draw(
        self, cells: Any, color: Sequence[float], clear: bool = False
    ) -> None:
        """Marks a cell, or a list of them, in the replay."""
        if clear:
            _drawing.clear()
        for cell in cells if isinstance(cells, list) else [cells]:
            _drawing[repr(cell)] = (cell, color)

    def debug_clear(self) -> None:
        _drawing.clear()

    def display_distributions_over_positions(
        self, distributions: Sequence[Any]
    ) -> None:
        """Shows in the replay a Counter over cells, or None, for each agent."""
        self._distributions = _beliefs[:] = list(distributions)
