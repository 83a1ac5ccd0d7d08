"""The class from which a team's agents derive."""

import random
import time

import distance_calculator
import util
from capture_geometry import nearest_point
from capture_graphics_display import PacmanGraphics as _Display
from game import Agent

MYPY = False
if MYPY:
    from typing import Any, Sequence


class AgentFactory:
    def __init__(self, is_red, **args):
        # type: (bool, **Any) -> None
        self.is_red = is_red

    def get_agent(self, index):
        # type: (int) -> Agent
        raise NotImplementedError("get_agent has not been written")


class RandomAgent(Agent):
    def get_action(self, state):
        # type: (Any) -> str
        return str(random.choice(state.get_legal_actions(self.index)))


class CaptureAgent(Agent):
    """Override `choose_action`, and for any set-up `register_initial_state`."""

    def __init__(self, index, time_for_computing=0.1):
        # type: (int, float) -> None
        self.index = index
        self.red = None  # type: bool | None
        self.distancer = None  # type: Any
        self.display = None  # type: Any
        self.agentsOnTeam = None  # type: list[int] | None
        self.timeForComputing = time_for_computing
        self._forget()

    def _forget(self):
        # type: () -> None
        self.observation_history = []  # type: list[Any]
        # One spelling has this name in camel case among others that are not.
        self.observationHistory = self.observation_history

    def register_initial_state(self, game_state):
        # type: (Any) -> None
        self.red = game_state.is_on_red_team(self.index)
        self.register_team(self.get_team(game_state))
        self.distancer = distance_calculator.Distancer(game_state.data.layout)
        self.distancer.get_maze_distances()
        self.display = _Display()

    def register_team(self, agents_on_team):
        # type: (list[int]) -> None
        self.agentsOnTeam = agents_on_team

    def final(self, game_state):
        # type: (Any) -> None
        self._forget()

    def observation_function(self, game_state):
        # type: (Any) -> Any
        if game_state._observer == self.index:
            return game_state
        return game_state.make_observation(self.index)

    def get_action(self, game_state):
        # type: (Any) -> str
        self.observation_history.append(game_state)
        return self.choose_action(game_state)

    def choose_action(self, game_state):
        # type: (Any) -> str
        raise NotImplementedError("choose_action has not been written")

    def get_food(self, game_state):
        # type: (Any) -> Any
        """The grid of dots that this team is after."""
        return game_state.get_blue_food() if self.red else game_state.get_red_food()

    def get_food_you_are_defending(self, game_state):
        # type: (Any) -> Any
        return game_state.get_red_food() if self.red else game_state.get_blue_food()

    def get_capsules(self, game_state):
        # type: (Any) -> Any
        return (
            game_state.get_blue_capsules()
            if self.red
            else game_state.get_red_capsules()
        )

    def get_capsules_you_are_defending(self, game_state):
        # type: (Any) -> Any
        return (
            game_state.get_red_capsules()
            if self.red
            else game_state.get_blue_capsules()
        )

    def get_opponents(self, game_state):
        # type: (Any) -> Any
        return (
            game_state.get_blue_team_indices()
            if self.red
            else game_state.get_red_team_indices()
        )

    def get_team(self, game_state):
        # type: (Any) -> Any
        return (
            game_state.get_red_team_indices()
            if self.red
            else game_state.get_blue_team_indices()
        )

    def get_score(self, game_state):
        # type: (Any) -> Any
        """From this team's side."""
        return game_state.get_score() if self.red else -game_state.get_score()

    def get_maze_distance(self, pos1, pos2):
        # type: (Any, Any) -> Any
        # It is called for every dot, so it spares a call where that changes nothing.
        distancer = self.distancer
        if distancer.__class__ is distance_calculator.Distancer:
            try:
                table = distancer._distances
                return table.rows[pos1][table.numbers[pos2]]
            except (AttributeError, KeyError):
                pass
        return distancer.get_distance(pos1, pos2)

    def get_previous_observation(self):
        # type: () -> Any
        """None on the first move."""
        return (
            self.observation_history[-2] if len(self.observation_history) > 1 else None
        )

    def get_current_observation(self):
        # type: () -> Any
        return self.observation_history[-1]

    def debug_draw(self, cells, color, clear=False):
        # type: (Any, Sequence[float], bool) -> None
        """Marks a cell, or a list of them, in the replay."""
        _Display().debug_draw(cells, color, clear)

    def debug_clear(self):
        # type: () -> None
        _Display().clear_debug()

    def display_distributions_over_positions(self, distributions):
        # type: (Sequence[Any]) -> None
        """Shows in the replay a Counter over cells, or None, for each agent."""
        self._distributions = list(distributions)
        _Display().update_distributions(self._distributions)


class TimeoutAgent(RandomAgent):
    """Takes too long over every move."""

    def get_action(self, state):
        # type: (Any) -> str
        time.sleep(2)
        return RandomAgent.get_action(self, state)
