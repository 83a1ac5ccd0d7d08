"""A state of the game, on which a team can try moves out."""

from __future__ import annotations

import random
from typing import Any, Sequence

import capture_rules
from capture_rules import MIN_FOOD, SCARED_TIME, is_red_capsule
from game import Actions, Configuration, Directions, Game, GameStateData, Grid

__all__ = [
    "COLLISION_TOLERANCE",
    "DUMP_FOOD_ON_DEATH",
    "KILL_POINTS",
    "MIN_FOOD",
    "SCARED_TIME",
    "SIGHT_RANGE",
    "SONAR_NOISE_RANGE",
    "SONAR_NOISE_VALUES",
    "TOTAL_FOOD",
    "Actions",
    "AgentRules",
    "Configuration",
    "Directions",
    "Game",
    "GameState",
    "GameStateData",
    "Grid",
    "compute_noisy_distance",
    "half_list",
    "make_half_grid",
]

SIGHT_RANGE = 5
SONAR_NOISE_RANGE = 13
SONAR_NOISE_VALUES = [float(noise) for noise in range(-6, 7)]
KILL_POINTS = 0
COLLISION_TOLERANCE = 0.7
DUMP_FOOD_ON_DEATH = True
# The host sets it for each maze.
TOTAL_FOOD = 60


def _manhattan(pos1: Sequence[float], pos2: Sequence[float]) -> float:
    return abs(pos1[0] - pos2[0]) + abs(pos1[1] - pos2[1])


def compute_noisy_distance(pos1: Sequence[float], pos2: Sequence[float]) -> int:
    return int(_manhattan(pos1, pos2) + random.choice(SONAR_NOISE_VALUES))


def make_half_grid(grid: Grid, red: bool) -> Grid:
    """A copy in which the other half is empty."""
    half, blank = grid.width // 2, [False] * grid.height
    if red:
        columns = grid.data[:half] + [blank] * (grid.width - half)
    else:
        columns = [blank] * half + grid.data[half:]
    return grid._holding(list(map(list.copy, columns)))


def half_list(locations: Sequence[Any], grid: Grid, red: bool) -> list[Any]:
    return [pos for pos in locations if is_red_capsule(pos, grid.width) == red]


class GameState:
    """Scores favour Red, whose agents are 0 and 2."""

    # The agent for which the referee has masked it, if it has.
    _observer: int | None = None

    def __init__(self, prev_state: GameState | None = None) -> None:
        self.data: GameStateData = GameStateData(
            None if prev_state is None else prev_state.data
        )
        self.agent_distances: list[int] = (
            [] if prev_state is None else prev_state.agent_distances
        )
        self.red_team, self.blue_team = [0, 2], [1, 3]
        self.teams = [True, False, True, False]

    def initialize(self, layout: Any, num_agents: int) -> None:
        self.data.initialize(layout, num_agents)

    def get_legal_actions(self, agent_index: int = 0) -> list[str]:
        configuration = self.data.agent_states[agent_index].configuration
        if configuration is None:
            raise AttributeError(
                f"agent {agent_index} is out of sight, so its moves are unknown"
            )
        return Actions.get_possible_actions(configuration, self.data.layout.walls)

    def generate_successor(self, agent_index: int, action: str) -> GameState:
        successor = GameState(self)
        capture_rules.play(successor.data, agent_index, action)
        return successor

    def get_agent_state(self, index: int) -> Any:
        return self.data.agent_states[index]

    def get_agent_position(self, index: int) -> Any:
        """In whole numbers, or None for an agent that is out of sight."""
        configuration = self.data.agent_states[index].configuration
        if configuration is None or configuration.pos is None:
            return None
        x, y = configuration.pos
        return int(x), int(y)

    def get_initial_agent_position(self, agent_index: int) -> Any:
        return self.data.layout.agent_positions[agent_index][1]

    def get_num_agents(self) -> int:
        return len(self.data.agent_states)

    def get_score(self) -> int:
        return self.data.score

    def get_red_food(self) -> Grid:
        """The dots on Red's half."""
        return make_half_grid(self.data.food, True)

    def get_blue_food(self) -> Grid:
        return make_half_grid(self.data.food, False)

    def get_red_capsules(self) -> list[Any]:
        return half_list(self.data.capsules, self.data.food, True)

    def get_blue_capsules(self) -> list[Any]:
        return half_list(self.data.capsules, self.data.food, False)

    def get_capsules(self) -> list[Any]:
        return self.data.capsules

    def get_walls(self) -> Any:
        return self.data.layout.walls

    def has_food(self, x: int, y: int) -> Any:
        return self.data.food.data[x][y]

    def has_wall(self, x: int, y: int) -> Any:
        return self.data.layout.walls.data[x][y]

    def is_over(self) -> bool:
        return self.data._win

    def is_red(self, config_or_pos: Any) -> Any:
        """Whether a position or a Configuration is on Red's half."""
        return (
            getattr(config_or_pos, "pos", config_or_pos)[0]
            < self.data.layout.width // 2
        )

    def is_on_red_team(self, agent_index: int) -> bool:
        return self.teams[agent_index]

    def get_red_team_indices(self) -> list[int]:
        return self.red_team[:]

    def get_blue_team_indices(self) -> list[int]:
        return self.blue_team[:]

    def get_agent_distances(self) -> list[int]:
        """The sonar's readings."""
        return self.agent_distances

    def get_distance_prob(self, true_distance: float, noisy_distance: float) -> float:
        return (
            1 / SONAR_NOISE_RANGE
            if noisy_distance - true_distance in SONAR_NOISE_VALUES
            else 0
        )

    def deep_copy(self) -> GameState:
        twin = GameState()
        twin.data, twin.agent_distances = self.data.deep_copy(), self.agent_distances[:]
        return twin

    def make_observation(self, index: int) -> GameState:
        """A copy with sonar readings, and without the opponents that are out of sight."""
        seen = self.deep_copy()
        if self._observer == index:
            return seen
        places = [
            seen.get_agent_position(agent) for agent in range(seen.get_num_agents())
        ]
        if None not in places:
            seen.agent_distances = [
                compute_noisy_distance(places[index], it) for it in places
            ]
        eyes = [pos for pos in places[index % 2 :: 2] if pos]
        for opponent in range(1 - index % 2, len(places), 2):
            pos = places[opponent]
            if pos and all(_manhattan(pos, eye) > SIGHT_RANGE for eye in eyes):
                seen.data.agent_states[opponent].configuration = None
        return seen

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameState) and self.data == other.data

    def __hash__(self) -> int:
        return hash(self.data)

    def __str__(self) -> str:
        return str(self.data)


class AgentRules:
    """The steps of a move, which change a state in place."""

    @staticmethod
    def get_legal_actions(state: GameState, agent_index: int) -> list[str]:
        return state.get_legal_actions(agent_index)

    @staticmethod
    def apply_action(state: GameState, action: str, agent_index: int) -> None:
        capture_rules.step_and_eat(state.data, agent_index, action)

    @staticmethod
    def check_death(state: GameState, agent_index: int) -> None:
        capture_rules.collide(state.data, agent_index)

    @staticmethod
    def decrement_timer(state: Any) -> None:
        """`state` is an agent's."""
        capture_rules.run_timer(state)
