"""Classic Pac-Man, from which teams borrow names. Agent 0 is Pac-Man, and the rest are ghosts."""

import os
import random
import sys
import time
import types

import layout
import util
from capture_command_line import (
    default,
    load_agent,
    parse_agent_args,
    read_command,
    replay_game,
    run_games,
)
from capture_geometry import manhattan_distance, nearest_point
from game import Actions, Directions, Game, GameStateData

MYPY = False
if MYPY:
    from typing import Any, Sequence


SCARED_TIME, COLLISION_TOLERANCE, TIME_PENALTY = 40, 0.7, 1
_DOT_POINTS, _GHOST_POINTS, _WIN_POINTS = 10, 200, 500


class GameState(object):
    explored = set()  # type: set[GameState]

    def __init__(self, prev_state=None):
        # type: (GameState | None) -> None
        self.data = GameStateData(prev_state.data if prev_state else None)  # type: GameStateData

    @staticmethod
    def get_and_reset_explored():
        # type: () -> set[GameState]
        explored, GameState.explored = GameState.explored, set()
        return explored

    def initialize(self, layout, num_ghost_agents=1000):
        # type: (Any, int) -> None
        self.data.initialize(layout, num_ghost_agents)

    def get_legal_actions(self, agent_index=0):
        # type: (int) -> list[str]
        if self.is_win() or self.is_lose():
            return []
        return (
            GhostRules.get_legal_actions(self, agent_index)
            if agent_index
            else PacmanRules.get_legal_actions(self)
        )

    def generate_successor(self, agent_index, action):
        # type: (int, str) -> GameState
        if self.is_win() or self.is_lose():
            raise ValueError("the game is over")
        after = GameState(self)
        if agent_index:
            GhostRules.apply_action(after, action, agent_index)
            GhostRules.decrement_timer(after.data.agent_states[agent_index])
        else:
            PacmanRules.apply_action(after, action)
            after.data.score_change -= TIME_PENALTY
        GhostRules.check_death(after, agent_index)
        after.data._agent_moved = agent_index
        after.data.score += after.data.score_change
        GameState.explored.update((self, after))
        return after

    def get_legal_pacman_actions(self):
        # type: () -> list[str]
        return self.get_legal_actions(0)

    def generate_pacman_successor(self, action):
        # type: (str) -> GameState
        return self.generate_successor(0, action)

    def get_pacman_state(self):
        # type: () -> Any
        return self.data.agent_states[0].copy()

    def get_pacman_position(self):
        # type: () -> Any
        return self.data.agent_states[0].get_position()

    def get_ghost_states(self):
        # type: () -> list[Any]
        return self.data.agent_states[1:]

    def get_ghost_state(self, agent_index):
        # type: (int) -> Any
        if not agent_index:
            raise IndexError("agent 0 is no ghost")
        return self.data.agent_states[agent_index]

    def get_ghost_position(self, agent_index):
        # type: (int) -> Any
        return self.get_ghost_state(agent_index).get_position()

    def get_ghost_positions(self):
        # type: () -> list[Any]
        return [ghost.get_position() for ghost in self.get_ghost_states()]

    def get_num_agents(self):
        # type: () -> int
        return len(self.data.agent_states)

    def get_score(self):
        # type: () -> float
        return float(self.data.score)

    def get_capsules(self):
        # type: () -> Any
        return self.data.capsules

    def get_num_food(self):
        # type: () -> int
        return self.data.food.count()

    def get_food(self):
        # type: () -> Any
        return self.data.food

    def get_walls(self):
        # type: () -> Any
        return self.data.layout.walls

    def has_food(self, x, y):
        # type: (int, int) -> Any
        return self.data.food[x][y]

    def has_wall(self, x, y):
        # type: (int, int) -> Any
        return self.data.layout.walls[x][y]

    def is_lose(self):
        # type: () -> bool
        return self.data._lose

    def is_win(self):
        # type: () -> bool
        return self.data._win

    def deep_copy(self):
        # type: () -> GameState
        twin = GameState()
        twin.data = self.data.deep_copy()
        return twin

    def __eq__(self, other):
        # type: (object) -> bool
        return isinstance(other, GameState) and self.data == other.data

    def __hash__(self):
        # type: () -> int
        return hash(self.data)

    def __str__(self):
        # type: () -> str
        return str(self.data)


def _step(agent, action, legal, speed):
    # type: (Any, str, Sequence[str], float) -> None
    if action not in legal:
        raise ValueError("Illegal action {}".format(action))
    agent.configuration = agent.configuration.generate_successor(
        Actions.direction_to_vector(action, speed)
    )


class PacmanRules:
    PACMAN_SPEED = 1

    @staticmethod
    def get_legal_actions(state):
        # type: (GameState) -> list[str]
        return Actions.get_possible_actions(
            state.data.agent_states[0].configuration, state.get_walls()
        )

    @staticmethod
    def apply_action(state, action):
        # type: (GameState, str) -> None
        _step(
            state.data.agent_states[0],
            action,
            PacmanRules.get_legal_actions(state),
            PacmanRules.PACMAN_SPEED,
        )
        PacmanRules.consume(nearest_point(state.get_pacman_position()), state)

    @staticmethod
    def consume(position, state):
        # type: (tuple[int, int], GameState) -> None
        (x, y), data = position, state.data
        if data.food[x][y]:
            data.food = data.food.copy()
            data.food[x][y], data._food_eaten = False, position
            data._win = not (data.food.count() or data._lose)
            data.score_change += _DOT_POINTS + _WIN_POINTS * data._win
        if position in data.capsules:
            data.capsules.remove(position)
            data._capsule_eaten = position
            for ghost in data.agent_states[1:]:
                ghost.scared_timer = SCARED_TIME


class GhostRules:
    GHOST_SPEED = 1.0

    @staticmethod
    def get_legal_actions(state, ghost_index):
        # type: (Any, int) -> list[str]
        """A ghost never stops, and turns back only in a dead end."""
        place = state.data.agent_states[ghost_index].configuration
        moves = [
            it
            for it in Actions.get_possible_actions(place, state.get_walls())
            if it != Directions.STOP
        ]
        return [
            it for it in moves if it != Directions.REVERSE[place.direction]
        ] or moves

    @staticmethod
    def apply_action(state, action, ghost_index):
        # type: (Any, str, int) -> None
        ghost = state.data.agent_states[ghost_index]
        speed = GhostRules.GHOST_SPEED / (2 if ghost.scared_timer > 0 else 1)
        _step(ghost, action, GhostRules.get_legal_actions(state, ghost_index), speed)

    @staticmethod
    def decrement_timer(ghost_state):
        # type: (Any) -> None
        if ghost_state.scared_timer == 1:
            ghost_state.configuration.pos = nearest_point(ghost_state.configuration.pos)
        ghost_state.scared_timer = max(ghost_state.scared_timer - 1, 0)

    @staticmethod
    def check_death(state, agent_index):
        # type: (GameState, int) -> None
        for index in [agent_index] if agent_index else range(1, state.get_num_agents()):
            if GhostRules.can_kill(
                state.get_pacman_position(), state.get_ghost_position(index)
            ):
                GhostRules.collide(state, state.get_ghost_state(index), index)

    @staticmethod
    def collide(state, ghost_state, agent_index):
        # type: (GameState, Any, int) -> None
        if ghost_state.scared_timer > 0:
            GhostRules.place_ghost(state, ghost_state)
            ghost_state.scared_timer = 0
            state.data.score_change += _GHOST_POINTS
        elif not state.data._win:
            state.data.score_change -= _WIN_POINTS
            state.data._lose = True

    @staticmethod
    def can_kill(pacman_position, ghost_position):
        # type: (Any, Any) -> Any
        return (
            manhattan_distance(pacman_position, ghost_position) <= COLLISION_TOLERANCE
        )

    @staticmethod
    def place_ghost(state, ghost_state):
        # type: (Any, Any) -> None
        ghost_state.configuration = ghost_state.start


class ClassicGameRules:
    def __init__(self, timeout=30):
        # type: (float) -> None
        self.timeout = timeout

    def new_game(
        self,
        layout,
        pacman_agent,
        ghost_agents,
        display,
        quiet=False,
        catch_exceptions=False,
    ):
        # type: (Any, Any, list[Any], Any, bool, bool) -> Game
        agents = [pacman_agent] + ghost_agents[: layout.get_num_ghosts()]
        game = Game(agents, display, self, catch_exceptions=catch_exceptions)
        game.state = GameState()
        game.state.initialize(layout, len(ghost_agents))
        self.initial_state = self.initialState = game.state.deep_copy()
        self.quiet = quiet
        return game

    def process(self, state, game):
        # type: (GameState, Game) -> None
        game.game_over = state.is_win() or state.is_lose()

    def win(self, state, game):
        # type: (GameState, Game) -> None
        game.game_over = True

    def agent_crash(self, game, agent_index):
        # type: (Game, int) -> None
        game.game_over = True

    def get_progress(self, game):
        # type: (Game) -> Any
        return float(game.state.get_num_food()) / self.initial_state.get_num_food()

    def get_move_timeout(self, agent_index=0):
        # type: (int) -> float
        return self.timeout

    def get_max_time_warnings(self, agent_index=0):
        # type: (int) -> int
        return 0

    lose = win
    get_max_total_time = get_max_startup_time = get_move_warning_time = get_move_timeout
