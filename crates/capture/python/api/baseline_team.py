"""A simple team to derive from, and to beat."""

import random
import sys
import time

import distance_calculator
import game
import util
from capture_agents import CaptureAgent
from capture_geometry import nearest_point
from game import Directions

MYPY = False
if MYPY:
    from typing import Any


# With so few dots left to eat, it goes home.
_LAST_DOTS = 2


class ReflexCaptureAgent(CaptureAgent):
    """Takes an action whose features, times their weights, add up to the most."""

    def register_initial_state(self, game_state):
        # type: (Any) -> None
        self.start = game_state.get_agent_position(self.index)
        CaptureAgent.register_initial_state(self, game_state)

    def choose_action(self, game_state):
        # type: (Any) -> str
        def way_to_start(action):
            # type: (str) -> Any
            pos = self.get_successor(game_state, action).get_agent_position(self.index)
            return self.get_maze_distance(self.start, pos)

        actions = game_state.get_legal_actions(self.index)  # type: list[str]
        values = {action: self.evaluate(game_state, action) for action in actions}
        if self.get_food(game_state).count() <= _LAST_DOTS:
            return min(actions, key=way_to_start)
        highest = max(values.values())
        return random.choice(
            [action for action in actions if values[action] == highest]
        )

    def get_successor(self, game_state, action):
        # type: (Any, str) -> Any
        return game_state.generate_successor(self.index, action)

    def evaluate(self, game_state, action):
        # type: (Any, str) -> Any
        return self.get_features(game_state, action) * self.get_weights(
            game_state, action
        )

    def get_features(self, game_state, action):
        # type: (Any, str) -> util.Counter
        return util.Counter(
            successor_score=self.get_score(self.get_successor(game_state, action))
        )

    def get_weights(self, game_state, action):
        # type: (Any, str) -> dict[str, float]
        return {"successor_score": 1.0}

    def _nearest(self, state, cells):
        # type: (Any, list[Any]) -> Any
        here = state.get_agent_position(self.index)
        return min([self.get_maze_distance(here, cell) for cell in cells])


class OffensiveReflexAgent(ReflexCaptureAgent):
    """Heads for the nearest dot, whatever is in the way."""

    def get_features(self, game_state, action):
        # type: (Any, str) -> util.Counter
        after = self.get_successor(game_state, action)
        dots = self.get_food(after).as_list()
        features = util.Counter(successor_score=-len(dots))
        if dots:
            features["distance_to_food"] = self._nearest(after, dots)
        return features

    def get_weights(self, game_state, action):
        # type: (Any, str) -> dict[str, float]
        return {"successor_score": 100, "distance_to_food": -1}


class DefensiveReflexAgent(ReflexCaptureAgent):
    """Wanders at home, and chases the invaders that it sees."""

    def get_features(self, game_state, action):
        # type: (Any, str) -> util.Counter
        after = self.get_successor(game_state, action)
        opponents = [
            after.get_agent_state(index) for index in self.get_opponents(after)
        ]
        invaders = [
            it.get_position() for it in opponents if it.is_pacman and it.get_position()
        ]
        is_home = not after.get_agent_state(self.index).is_pacman
        features = util.Counter(on_defense=int(is_home), num_invaders=len(invaders))
        if invaders:
            features["invader_distance"] = self._nearest(after, invaders)
        if action == Directions.STOP:
            features["stop"] = 1
        if (
            action
            == Directions.REVERSE[
                game_state.get_agent_state(self.index).get_direction()
            ]
        ):
            features["reverse"] = 1
        return features

    def get_weights(self, game_state, action):
        # type: (Any, str) -> dict[str, float]
        return {
            "num_invaders": -1000,
            "on_defense": 100,
            "invader_distance": -10,
            "stop": -100,
            "reverse": -2,
        }


def create_team(
    first_index,
    second_index,
    is_red,
    first="OffensiveReflexAgent",
    second="DefensiveReflexAgent",
    num_training=0,
):
    # type: (int, int, bool, str, str, int) -> list[CaptureAgent]
    return [globals()[first](first_index), globals()[second](second_index)]
