"""A state of the game, on which a team can try moves out."""

import os
import random
import sys
import time
import types

import capture_rules
import util
from capture_command_line import *
from capture_geometry import manhattan_distance, nearest_point
from capture_rules import (
    DUMP_FOOD_ON_DEATH,
    KILL_POINTS,
    MIN_FOOD,
    SCARED_TIME,
    SIGHT_RANGE,
)
from game import (
    Actions,
    Agent,
    Configuration,
    Directions,
    Game,
    GameStateData,
    Grid,
    _new,
    reconstitute_grid,
)
from tetrarch_lazy import LazyModule

MYPY = False
if MYPY:
    from typing import Any, Sequence


contest, importlib, keyboard_agents, pathlib, traceback = map(
    LazyModule, ("contest", "importlib", "keyboard_agents", "pathlib", "traceback")
)
DIR_SCRIPT = os.getcwd()
SONAR_NOISE_RANGE = 13
# Python 3's referees have floats here, and Python 2's whole numbers.
SONAR_NOISE_VALUES = [noise / 1 for noise in range(-6, 7)]
COLLISION_TOLERANCE = 0.7
# The host sets it for each maze.
TOTAL_FOOD = 60


def compute_noisy_distance(pos1, pos2):
    # type: (Sequence[float], Sequence[float]) -> int
    return int(manhattan_distance(pos1, pos2) + random.choice(SONAR_NOISE_VALUES))


def make_half_grid(grid, red):
    # type: (Grid, bool) -> Grid
    """A copy in which the other half is empty."""
    return grid._half(bool(red))


def half_list(locations, grid, red):
    # type: (Sequence[Any], Grid, bool) -> list[Any]
    return [
        pos for pos in locations if capture_rules.is_red_capsule(pos, grid.width) == red
    ]


class GameState(object):
    """Scores favour Red, whose agents are 0 and 2."""

    # The agent for which the referee has masked it, if it has.
    _observer = None  # type: int | None

    def __init__(self, prev_state=None):
        # type: (GameState | None) -> None
        self.data = GameStateData(None if prev_state is None else prev_state.data)  # type: GameStateData
        self.agent_distances = [] if prev_state is None else prev_state.agent_distances  # type: list[int]
        self.red_team, self.blue_team = [0, 2], [1, 3]
        self.teams = [True, False, True, False]

    def initialize(self, layout, num_agents):
        # type: (Any, int) -> None
        self.data.initialize(layout, num_agents)

    def get_legal_actions(self, agent_index=0):
        # type: (int) -> list[str]
        configuration = self.data.agent_states[agent_index].configuration
        if configuration is None:
            raise AttributeError(
                "agent {} is out of sight, so its moves are unknown".format(agent_index)
            )
        return Actions.get_possible_actions(configuration, self.data.layout.walls)

    def generate_successor(self, agent_index, action):
        # type: (int, str) -> GameState
        # Teams spend most of their time here, so it does without the constructors.
        before, data = self.data, _new(GameStateData)
        data.food = before.food.shallow_copy()
        data.capsules = before.capsules[:]
        data.agent_states = [agent.copy() for agent in before.agent_states]
        data.layout = before.layout
        data.score_change = 0
        capture_rules.step_and_eat(data, agent_index, action)
        capture_rules.collide(data, agent_index)
        capture_rules.run_timer(data.agent_states[agent_index])
        data.score = before.score + data.score_change
        data.timeleft = before.timeleft - 1
        data._agent_moved = agent_index

        successor = _new(GameState)
        successor.data = data
        successor.agent_distances = self.agent_distances
        successor.red_team = self.red_team
        successor.blue_team = self.blue_team
        successor.teams = self.teams
        return successor

    def get_agent_state(self, index):
        # type: (int) -> Any
        return self.data.agent_states[index]

    def get_agent_position(self, index):
        # type: (int) -> Any
        """In whole numbers, or None for an agent that is out of sight."""
        configuration = self.data.agent_states[index].configuration
        if configuration is None or configuration.pos is None:
            return None
        x, y = configuration.pos
        return int(x), int(y)

    def get_initial_agent_position(self, agent_index):
        # type: (int) -> Any
        return self.data.layout.agent_positions[agent_index][1]

    def get_num_agents(self):
        # type: () -> int
        return len(self.data.agent_states)

    def get_score(self):
        # type: () -> int
        return self.data.score

    def get_red_food(self):
        # type: () -> Grid
        """The dots on Red's half."""
        return self.data.food._half(True)

    def get_blue_food(self):
        # type: () -> Grid
        return self.data.food._half(False)

    def get_red_capsules(self):
        # type: () -> list[Any]
        return half_list(self.data.capsules, self.data.food, True)

    def get_blue_capsules(self):
        # type: () -> list[Any]
        return half_list(self.data.capsules, self.data.food, False)

    def get_capsules(self):
        # type: () -> list[Any]
        return self.data.capsules

    def get_walls(self):
        # type: () -> Any
        return self.data.layout.walls

    def has_food(self, x, y):
        # type: (int, int) -> Any
        return self.data.food._columns[x][y]

    def has_wall(self, x, y):
        # type: (int, int) -> Any
        return self.data.layout.walls._columns[x][y]

    def is_over(self):
        # type: () -> bool
        return self.data._win

    def is_red(self, config_or_pos):
        # type: (Any) -> Any
        """Whether a position or a Configuration is on Red's half."""
        return (
            getattr(config_or_pos, "pos", config_or_pos)[0]
            < self.data.layout.width // 2
        )

    def is_on_red_team(self, agent_index):
        # type: (int) -> bool
        return self.teams[agent_index]

    def get_red_team_indices(self):
        # type: () -> list[int]
        return self.red_team[:]

    def get_blue_team_indices(self):
        # type: () -> list[int]
        return self.blue_team[:]

    def get_agent_distances(self):
        # type: () -> list[int]
        """The sonar's readings."""
        return self.agent_distances

    @staticmethod
    def get_distance_prob(true_distance, noisy_distance):
        # type: (float, float) -> float
        return (
            1.0 / SONAR_NOISE_RANGE
            if noisy_distance - true_distance in SONAR_NOISE_VALUES
            else 0
        )

    def deep_copy(self):
        # type: () -> GameState
        twin = GameState()
        twin.data, twin.agent_distances = self.data.deep_copy(), self.agent_distances[:]
        return twin

    def make_observation(self, index):
        # type: (int) -> GameState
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
            if pos and all(manhattan_distance(pos, eye) > SIGHT_RANGE for eye in eyes):
                seen.data.agent_states[opponent].configuration = None
        return seen

    def __eq__(self, other):
        # type: (object) -> bool
        return isinstance(other, GameState) and self.data == other.data

    def __hash__(self):
        # type: () -> int
        return hash(self.data)

    def __str__(self):
        # type: () -> str
        return str(self.data)


class CaptureRules:
    """For a game that a team plays by itself."""

    def __init__(self, quiet=False):
        # type: (bool) -> None
        self.quiet = quiet

    def new_game(self, layout, agents, display, length, mute_agents, catch_exceptions):
        # type: (Any, Sequence[Any], Any, int, bool, bool) -> Game
        game = Game(
            agents, display, self, random.randint(0, 1), mute_agents, catch_exceptions
        )
        game.state = GameState()
        game.state.initialize(layout, len(agents))
        game.length = game.state.data.timeleft = length
        return game

    @staticmethod
    def process(state, game):
        # type: (GameState, Game) -> None
        game.game_over = state.data._win = (
            state.is_over() or len(game.move_history) >= game.length
        )

    @staticmethod
    def get_progress(game):
        # type: (Game) -> float
        """The share of the moves that has been played."""
        return len(game.move_history) / float(game.length)

    @staticmethod
    def agent_crash(game, agent_index):
        # type: (Game, int) -> None
        game.state.data.score = 1 if agent_index % 2 else -1

    get_max_total_time = staticmethod(lambda agent_index=0: 900)
    get_max_startup_time = staticmethod(lambda agent_index=0: 15)
    get_move_warning_time = staticmethod(lambda agent_index=0: 1)
    get_move_timeout = staticmethod(lambda agent_index=0: 3)
    get_max_time_warnings = staticmethod(lambda agent_index=0: 2)


class AgentRules:
    """The steps of a move, which change a state in place."""

    @staticmethod
    def get_legal_actions(state, agent_index):
        # type: (GameState, int) -> list[str]
        return state.get_legal_actions(agent_index)

    @staticmethod
    def apply_action(state, action, agent_index):
        # type: (GameState, str, int) -> None
        capture_rules.step_and_eat(state.data, agent_index, action)

    @staticmethod
    def check_death(state, agent_index):
        # type: (GameState, int) -> None
        capture_rules.collide(state.data, agent_index)

    @staticmethod
    def decrement_timer(state):
        # type: (Any) -> None
        """`state` is an agent's."""
        capture_rules.run_timer(state)

    @staticmethod
    def filter_for_allowed_actions(agent_state=None, possible_actions=None):
        # type: (Any, Any) -> Any
        """All are allowed. One contest passes the agent's state first, and another does not."""
        return agent_state if possible_actions is None else possible_actions

    @staticmethod
    def consume(position, state, is_red):
        # type: (Sequence[int], GameState, bool) -> None
        capture_rules.eat(state.data, int(not is_red), position[0], position[1])

    @staticmethod
    def dump_food_from_death(state, agent_state, agent_index=None):
        # type: (GameState, Any, Any) -> None
        capture_rules.drop_dots(state.data, agent_state)

    @staticmethod
    def place_ghost(state=None, ghost_state=None):
        # type: (Any, Any) -> None
        """One contest passes the game's state first, and another does not."""
        ghost = ghost_state or state
        ghost.configuration = ghost.start


def random_layout(seed=None):
    # type: (Any) -> Any
    import maze_generator

    return maze_generator.generate_maze(seed or random.randint(0, 99999999))
