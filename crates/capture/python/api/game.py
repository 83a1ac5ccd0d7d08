"""Directions, grids, and the parts of a state."""

import io
import os
import sys
import time

from tetrarch_lazy import LazyModule

# Teams reach its names through this module too.
from util import *

MYPY = False
if MYPY:
    from typing import Any, Sequence


traceback = LazyModule("traceback")
_new = object.__new__
# Python 2 has only the slower of the two.
_copy_list = getattr(list, "copy", list)  # type: Any
# Teams list the same few grids many times a move, and comparing is far quicker than listing.
_listings = []  # type: list[tuple[list[list[Any]], Any, list[tuple[int, int]]]]


class Agent:
    """Anything that can choose an action."""

    def __init__(self, index=0):
        # type: (int) -> None
        self.index = index

    def get_action(self, state):
        # type: (Any) -> str
        raise NotImplementedError("get_action has not been written")


class Directions:
    NORTH = "North"
    SOUTH = "South"
    EAST = "East"
    WEST = "West"
    STOP = "Stop"
    LEFT = {NORTH: WEST, SOUTH: EAST, EAST: NORTH, WEST: SOUTH, STOP: STOP}
    RIGHT = {WEST: NORTH, EAST: SOUTH, NORTH: EAST, SOUTH: WEST, STOP: STOP}
    REVERSE = {NORTH: SOUTH, SOUTH: NORTH, EAST: WEST, WEST: EAST, STOP: STOP}


class Configuration(object):
    """A position and a facing."""

    def __init__(self, pos, direction):
        # type: (Any, str) -> None
        self.pos = pos
        self.direction = direction

    def get_position(self):
        # type: () -> Any
        return self.pos

    def get_direction(self):
        # type: () -> str
        return self.direction

    def is_integer(self):
        # type: () -> bool
        return all(part == int(part) for part in self.pos)

    def generate_successor(self, vector):
        # type: (Sequence[float]) -> Configuration
        direction = Actions.vector_to_direction(vector)
        pos = (self.pos[0] + vector[0], self.pos[1] + vector[1])
        return Configuration(
            pos, self.direction if direction == Directions.STOP else direction
        )

    def __eq__(self, other):
        # type: (object) -> bool
        if not isinstance(other, Configuration):
            return False
        return (self.pos, self.direction) == (other.pos, other.direction)

    def __hash__(self):
        # type: () -> int
        return hash((self.pos, self.direction))

    def __str__(self):
        # type: () -> str
        return "(x,y)={}, {}".format(self.pos, self.direction)


class AgentState(object):
    """One agent. Its `configuration` is None while it is out of sight."""

    def __init__(self, start_configuration, is_pacman):
        # type: (Configuration, bool) -> None
        self.start = start_configuration
        self.configuration = start_configuration  # type: Any
        self.is_pacman = is_pacman
        self.scared_timer = 0
        self.num_carrying = 0
        self.num_returned = 0

    def copy(self):
        # type: () -> AgentState
        twin = _new(AgentState)
        twin.start = self.start
        twin.configuration = self.configuration
        twin.is_pacman = self.is_pacman
        twin.scared_timer = self.scared_timer
        twin.num_carrying = self.num_carrying
        twin.num_returned = self.num_returned
        return twin

    def get_position(self):
        # type: () -> Any
        return None if self.configuration is None else self.configuration.pos

    def get_direction(self):
        # type: () -> Any
        return None if self.configuration is None else self.configuration.direction

    def __eq__(self, other):
        # type: (object) -> bool
        if not isinstance(other, AgentState):
            return False
        return (self.configuration, self.scared_timer) == (
            other.configuration,
            other.scared_timer,
        )

    def __hash__(self):
        # type: () -> int
        return hash((self.configuration, self.scared_timer))

    def __str__(self):
        # type: () -> str
        return "{}: {}".format(
            "Pacman" if self.is_pacman else "Ghost", self.configuration
        )


class Grid(object):
    """A value for each cell, as `grid[x][y]`."""

    CELLS_PER_INT = 30

    def __init__(self, width, height, initial_value=False, bit_representation=None):
        # type: (int, int, Any, Any) -> None
        self.width = width
        self.height = height
        self.data = [[initial_value] * height for _ in range(width)]  # type: list[list[Any]]
        if bit_representation:
            for x, y, number, bit in self._bits():
                self.data[x][y] = bool(bit_representation[number] & bit)

    def _bits(self):
        # type: () -> list[tuple[int, int, int, int]]
        """For each cell, x and y, and the number and the bit that hold it when packed."""
        size = self.CELLS_PER_INT
        return [
            (
                at // self.height,
                at % self.height,
                at // size,
                1 << (size - 1 - at % size),
            )
            for at in range(self.width * self.height)
        ]

    def pack_bits(self):
        # type: () -> tuple[int, ...]
        """The width, the height, and the cells as bits."""
        numbers = [0] * (self.width * self.height // self.CELLS_PER_INT + 1)
        for x, y, number, bit in self._bits():
            numbers[number] |= bit if self.data[x][y] else 0
        return (self.width, self.height) + tuple(numbers)

    def __getitem__(self, i):
        # type: (int) -> list[Any]
        return self.data[i]

    def __setitem__(self, key, item):
        # type: (int, list[Any]) -> None
        self.data[key] = item

    @property
    def _columns(self):
        # type: () -> list[list[Any]]
        """`data`, for code that changes nothing."""
        return self.data

    def _half(self, red):
        # type: (bool) -> Grid
        """A copy in which the other half is empty."""
        half, blank = self.width // 2, [False] * self.height
        if red:
            columns = self.data[:half] + [blank] * (self.width - half)
        else:
            columns = [blank] * half + self.data[half:]
        return self._holding(list(map(_copy_list, columns)))

    def _holding(self, data):
        # type: (list[list[Any]]) -> Grid
        twin = _new(Grid)
        twin.width, twin.height, twin.data = self.width, self.height, data
        return twin

    def copy(self):
        # type: () -> Grid
        return self._holding(list(map(_copy_list, self.data)))

    def deep_copy(self):
        # type: () -> Grid
        return self.copy()

    def shallow_copy(self):
        # type: () -> Grid
        return self._holding(self.data)

    def count(self, item=True):
        # type: (Any) -> int
        return sum([column.count(item) for column in self.data])

    def as_list(self, key=True):
        # type: (Any) -> list[tuple[int, int]]
        """The cells that hold `key`, by x and then by y."""
        for data, known, cells in _listings:
            if known is key and data == self.data:
                return cells[:]
        columns = [(x, column) for x, column in enumerate(self.data) if key in column]
        cells = [
            (x, y) for x, column in columns for y, it in enumerate(column) if it == key
        ]
        _listings[:] = [(self.copy().data, key, cells[:])] + _listings[:3]
        return cells

    def __eq__(self, other):
        # type: (object) -> bool
        return isinstance(other, Grid) and self._columns == other._columns

    def __hash__(self):
        # type: () -> int
        return hash(tuple(map(tuple, self._columns)))

    def __str__(self):
        # type: () -> str
        rows = ["".join(str(value)[0] for value in row) for row in zip(*self.data)]
        return "\n".join(reversed(rows))


class _Original(object):
    """A grid that no team can reach, so that what is worked out from it stays true."""

    def __init__(self, grid):
        # type: (Grid) -> None
        self.grid = grid
        self.halves = {}  # type: dict[bool, _Original]
        self.cells = None  # type: list[tuple[int, int]] | None

    def lend(self):
        # type: () -> Grid
        twin, grid = _new(_Untouched), self.grid
        twin.width = grid.width
        twin.height = grid.height
        twin._original = self
        twin._columns = grid.data
        return twin


class _Untouched(Grid):
    """A copy that is made only when a team reaches for its columns, which it does for few states."""

    _original = None  # type: Any
    _columns = None  # type: Any

    @property
    def data(self):
        # type: () -> Any
        self.data = columns = list(map(_copy_list, self._columns))
        return columns

    @data.setter
    def data(self, columns):
        # type: (Any) -> None
        del self._original, self._columns
        self.__class__ = Grid  # type: ignore[assignment]
        self.data = columns

    def __reduce_ex__(self, protocol):
        # type: (Any) -> Any
        self.data = self.data
        return self.__reduce_ex__(protocol)

    def _half(self, red):
        # type: (bool) -> Any
        halves = self._original.halves
        if red not in halves:
            halves[red] = _Original(self._original.grid._half(red))
        return halves[red].lend()

    def copy(self):
        # type: () -> Any
        return self._original.lend()

    def shallow_copy(self):
        # type: () -> Grid
        return self

    def count(self, item=True):
        # type: (Any) -> int
        return len(self.as_list(item))

    def as_list(self, key=True):
        # type: (Any) -> Any
        original = self._original
        if key is not True:
            return original.grid.as_list(key)
        if original.cells is None:
            original.cells = original.grid.as_list()
        return original.cells[:]


def reconstitute_grid(bit_rep):
    # type: (Any) -> Any
    """Undoes `pack_bits`, and returns anything else as it is."""
    if not isinstance(bit_rep, tuple):
        return bit_rep
    return Grid(bit_rep[0], bit_rep[1], False, bit_rep[2:])


class Actions:
    """Actions as steps on the board."""

    # Python 2 lists these in an order of its own, which its teams' ties depend on.
    _directions = {
        Directions.NORTH: (0, 1),
        Directions.SOUTH: (0, -1),
        Directions.EAST: (1, 0),
        Directions.WEST: (-1, 0),
        Directions.STOP: (0, 0),
    }
    _directions_as_list = list(_directions.items())
    TOLERANCE = 0.001

    @staticmethod
    def reverse_direction(action):
        # type: (str) -> str
        return Directions.REVERSE.get(action, action)

    @staticmethod
    def vector_to_direction(vector):
        # type: (Sequence[float]) -> str
        dx, dy = vector
        if dy:
            return Directions.NORTH if dy > 0 else Directions.SOUTH
        if dx:
            return Directions.EAST if dx > 0 else Directions.WEST
        return Directions.STOP

    @staticmethod
    def direction_to_vector(direction, speed=1.0):
        # type: (str, float) -> tuple[float, float]
        dx, dy = Actions._directions[direction]
        return dx * speed, dy * speed

    @staticmethod
    def get_possible_actions(config, walls):
        # type: (Configuration, Grid) -> list[str]
        exact_x, exact_y = config.pos
        x, y = int(exact_x + 0.5), int(exact_y + 0.5)
        if abs(exact_x - x) + abs(exact_y - y) > Actions.TOLERANCE:
            return [config.direction]
        columns = walls._columns if isinstance(walls, Grid) else walls
        steps = Actions._directions_as_list
        return [action for action, (dx, dy) in steps if not columns[x + dx][y + dy]]

    @staticmethod
    def get_legal_neighbors(position, walls):
        # type: (Sequence[float], Grid) -> list[tuple[int, int]]
        """The cell itself is among them."""
        x, y = int(position[0] + 0.5), int(position[1] + 0.5)
        cells = [(x + dx, y + dy) for _, (dx, dy) in Actions._directions_as_list]
        on_board = [
            (x, y) for x, y in cells if 0 <= x < walls.width and 0 <= y < walls.height
        ]
        return [(x, y) for x, y in on_board if not walls[x][y]]

    @staticmethod
    def get_successor(position, action):
        # type: (Sequence[float], str) -> tuple[float, float]
        dx, dy = Actions.direction_to_vector(action)
        return position[0] + dx, position[1] + dy


class GameStateData(object):
    """The fields of a state. Those with a leading underscore tell of the last move."""

    timeleft = score_change = 0
    _agent_moved = None  # type: int | None
    _food_eaten = None  # type: tuple[int, int] | None
    _food_added = None  # type: list[tuple[int, int]] | None
    _capsule_eaten = None  # type: tuple[int, int] | None
    _win = False
    _lose = False

    def __init__(self, prev_state=None):
        # type: (GameStateData | None) -> None
        if prev_state is not None:
            self.food = prev_state.food.shallow_copy()  # type: Grid
            self.capsules = prev_state.capsules[:]  # type: list[tuple[int, int]]
            self.agent_states = self.copy_agent_states(prev_state.agent_states)  # type: list[AgentState]
            self.layout = prev_state.layout  # type: Any
            self.score = prev_state.score  # type: int
            self.timeleft = prev_state.timeleft

    @staticmethod
    def copy_agent_states(agent_states):
        # type: (list[AgentState]) -> list[AgentState]
        return [agent.copy() for agent in agent_states]

    def deep_copy(self):
        # type: () -> GameStateData
        twin = GameStateData(self)
        twin.food, twin.layout = self.food.copy(), self.layout.deep_copy()
        twin._agent_moved, twin._food_added = self._agent_moved, self._food_added
        twin._food_eaten, twin._capsule_eaten = self._food_eaten, self._capsule_eaten
        return twin

    def initialize(self, layout, num_ghost_agents):
        # type: (Any, int) -> None
        self.layout, self.food, self.capsules = (
            layout,
            layout.food.copy(),
            layout.capsules[:],
        )
        self.agent_states = []
        for is_pacman, pos in layout.agent_positions:
            num_ghost_agents -= not is_pacman
            if is_pacman or num_ghost_agents >= 0:
                self.agent_states.append(
                    AgentState(Configuration(pos, Directions.STOP), is_pacman)
                )
        self.score = self.timeleft = 0

    def _essentials(self):
        # type: () -> tuple[Any, ...]
        return self.score, tuple(self.agent_states), tuple(self.capsules), self.food

    def __eq__(self, other):
        # type: (object) -> bool
        return (
            isinstance(other, GameStateData)
            and self._essentials() == other._essentials()
        )

    def __hash__(self):
        # type: () -> int
        return hash(self._essentials())

    def __str__(self):
        # type: () -> str
        marks = Grid(self.layout.width, self.layout.height, " ")
        walls, dots = self.layout.walls.as_list(), self.food.as_list()
        for mark, cells in (("%", walls), (".", dots), ("o", self.capsules)):
            for x, y in cells:
                marks[x][y] = mark
        for agent in self.agent_states:
            if agent.configuration is not None:
                x, y = map(int, agent.configuration.pos)
                marks[x][y] = "<" if agent.is_pacman else "G"
        return "{}\nScore: {}\n".format(marks, self.score)


class Game:
    """A game that a team plays by itself, as for training. It has no clocks."""

    def __init__(
        self,
        agents,
        display,
        rules,
        starting_index=0,
        mute_agents=False,
        catch_exceptions=False,
    ):
        # type: (Sequence[Any], Any, Any, int, bool, bool) -> None
        self.agents, self.display, self.rules = agents, display, rules
        self.starting_index = starting_index
        self.mute_agents, self.catch_exceptions = mute_agents, catch_exceptions
        self.state = None  # type: Any
        self.length = self.num_moves = 0
        self.game_over = self.agent_crashed = self.agent_timeout = False
        self.move_history = []  # type: list[tuple[int, str]]
        self.total_agent_times = [0.0] * len(agents)
        self.total_agent_time_warnings = [0] * len(agents)
        self.agent_output = [
            io.StringIO() if sys.version_info[0] >= 3 else io.BytesIO() for _ in agents
        ]

    OLD_STDOUT = None  # type: Any
    OLD_STDERR = None  # type: Any

    def get_progress(self):
        # type: () -> Any
        return 1.0 if self.game_over else self.rules.get_progress(self)

    def mute(self, agent_index):
        # type: (int) -> None
        if self.mute_agents:
            self.OLD_STDOUT, self.OLD_STDERR = sys.stdout, sys.stderr
            sys.stdout = sys.stderr = self.agent_output[agent_index]

    def unmute(self):
        # type: () -> None
        if self.mute_agents:
            sys.stdout, sys.stderr = self.OLD_STDOUT, self.OLD_STDERR

    def _as_agent(self, index, step, *args):
        # type: (int, Any, *Any) -> None
        started = time.time()
        self.mute(index)
        try:
            step(index, *args)
        except Exception:
            if not self.catch_exceptions:
                raise
            traceback.print_exc()
            self.game_over = self.agent_crashed = True
            self.rules.agent_crash(self, index)
        finally:
            self.unmute()
            self.total_agent_times[index] += time.time() - started

    def _brief(self, index, hook):
        # type: (int, str) -> None
        if hasattr(self.agents[index], hook) and not self.agent_crashed:
            getattr(self.agents[index], hook)(self.state.deep_copy())

    def _move(self, index):
        # type: (int) -> None
        agent, seen = self.agents[index], self.state.deep_copy()
        if hasattr(agent, "observation_function"):
            seen = agent.observation_function(seen)
        action = agent.get_action(seen)
        self.move_history.append((index, action))
        self.state = self.state.generate_successor(index, action)
        self.display.update(self.state.data)
        self.rules.process(self.state, self)

    def run(self, delay=0):
        # type: (float) -> None
        """`delay` is for spectators, and there are none."""
        self.display.initialize(self.state.data)
        seats = range(len(self.agents))
        for index in seats:
            self._as_agent(index, self._brief, "register_initial_state")
        while not self.game_over:
            self._as_agent(
                (self.starting_index + len(self.move_history)) % len(seats), self._move
            )
        for index in seats:
            self._as_agent(index, self._brief, "final")
        self.display.finish()
