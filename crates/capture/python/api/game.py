"""Directions, grids, and the parts of a state."""

from __future__ import annotations

from typing import Any, ClassVar, Sequence

# Teams reach its names through this module too.
from util import *

_new = object.__new__
# Teams list the same few grids many times a move, and comparing is far quicker than listing.
_listings: list[tuple[list[list[Any]], Any, list[tuple[int, int]]]] = []


class Agent:
    """Anything that can choose an action."""

    def __init__(self, index: int = 0) -> None:
        self.index = index

    def get_action(self, state: Any) -> str:
        raise NotImplementedError("get_action has not been written")


class Directions:
    NORTH = "North"
    SOUTH = "South"
    EAST = "East"
    WEST = "West"
    STOP = "Stop"
    LEFT: ClassVar = {NORTH: WEST, SOUTH: EAST, EAST: NORTH, WEST: SOUTH, STOP: STOP}
    RIGHT: ClassVar = {WEST: NORTH, EAST: SOUTH, NORTH: EAST, SOUTH: WEST, STOP: STOP}
    REVERSE: ClassVar = {NORTH: SOUTH, SOUTH: NORTH, EAST: WEST, WEST: EAST, STOP: STOP}


class Configuration:
    """A position and a facing."""

    def __init__(self, pos: Any, direction: str) -> None:
        self.pos = pos
        self.direction = direction

    def get_position(self) -> Any:
        return self.pos

    def get_direction(self) -> str:
        return self.direction

    def is_integer(self) -> bool:
        return all(part == int(part) for part in self.pos)

    def generate_successor(self, vector: Sequence[float]) -> Configuration:
        direction = Actions.vector_to_direction(vector)
        pos = (self.pos[0] + vector[0], self.pos[1] + vector[1])
        return Configuration(
            pos, self.direction if direction == Directions.STOP else direction
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Configuration):
            return False
        return (self.pos, self.direction) == (other.pos, other.direction)

    def __hash__(self) -> int:
        return hash((self.pos, self.direction))

    def __str__(self) -> str:
        return f"(x,y)={self.pos}, {self.direction}"


class AgentState:
    """One agent. Its `configuration` is None while it is out of sight."""

    def __init__(self, start_configuration: Configuration, is_pacman: bool) -> None:
        self.start = start_configuration
        self.configuration: Any = start_configuration
        self.is_pacman = is_pacman
        self.scared_timer = 0
        self.num_carrying = 0
        self.num_returned = 0

    def copy(self) -> AgentState:
        twin = AgentState(self.start, self.is_pacman)
        twin.configuration = self.configuration
        twin.scared_timer = self.scared_timer
        twin.num_carrying = self.num_carrying
        twin.num_returned = self.num_returned
        return twin

    def get_position(self) -> Any:
        return None if self.configuration is None else self.configuration.pos

    def get_direction(self) -> Any:
        return None if self.configuration is None else self.configuration.direction

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AgentState):
            return False
        return (self.configuration, self.scared_timer) == (
            other.configuration,
            other.scared_timer,
        )

    def __hash__(self) -> int:
        return hash((self.configuration, self.scared_timer))

    def __str__(self) -> str:
        return f"{'Pacman' if self.is_pacman else 'Ghost'}: {self.configuration}"


class Grid:
    """A value for each cell, as `grid[x][y]`."""

    def __init__(self, width: int, height: int, initial_value: Any = False) -> None:
        self.width = width
        self.height = height
        self.data: list[list[Any]] = [[initial_value] * height for _ in range(width)]

    def __getitem__(self, i: int) -> list[Any]:
        return self.data[i]

    def __setitem__(self, key: int, item: list[Any]) -> None:
        self.data[key] = item

    def _holding(self, data: list[list[Any]]) -> Grid:
        twin = _new(Grid)
        twin.width, twin.height, twin.data = self.width, self.height, data
        return twin

    def copy(self) -> Grid:
        return self._holding(list(map(list.copy, self.data)))

    def deep_copy(self) -> Grid:
        return self.copy()

    def shallow_copy(self) -> Grid:
        return self._holding(self.data)

    def count(self, item: Any = True) -> int:
        return sum([column.count(item) for column in self.data])

    def as_list(self, key: Any = True) -> list[tuple[int, int]]:
        """The cells that hold `key`, by x and then by y."""
        for data, known, cells in _listings:
            if known is key and data == self.data:
                return cells[:]
        columns = [(x, column) for x, column in enumerate(self.data) if key in column]
        cells = [
            (x, y) for x, column in columns for y, it in enumerate(column) if it == key
        ]
        _listings[:] = [(self.copy().data, key, cells[:]), *_listings[:3]]
        return cells

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grid) and self.data == other.data

    def __hash__(self) -> int:
        return hash(tuple(map(tuple, self.data)))

    def __str__(self) -> str:
        rows = ["".join(str(value)[0] for value in row) for row in zip(*self.data)]
        return "\n".join(reversed(rows))


class Actions:
    """Actions as steps on the board."""

    _directions: ClassVar = {
        Directions.NORTH: (0, 1),
        Directions.SOUTH: (0, -1),
        Directions.EAST: (1, 0),
        Directions.WEST: (-1, 0),
        Directions.STOP: (0, 0),
    }
    _directions_as_list: ClassVar = list(_directions.items())
    TOLERANCE = 0.001

    @staticmethod
    def reverse_direction(action: str) -> str:
        return Directions.REVERSE.get(action, action)

    @staticmethod
    def vector_to_direction(vector: Sequence[float]) -> str:
        dx, dy = vector
        if dy:
            return Directions.NORTH if dy > 0 else Directions.SOUTH
        if dx:
            return Directions.EAST if dx > 0 else Directions.WEST
        return Directions.STOP

    @staticmethod
    def direction_to_vector(direction: str, speed: float = 1.0) -> tuple[float, float]:
        dx, dy = Actions._directions[direction]
        return dx * speed, dy * speed

    @staticmethod
    def get_possible_actions(config: Configuration, walls: Grid) -> list[str]:
        exact_x, exact_y = config.pos
        x, y = int(exact_x + 0.5), int(exact_y + 0.5)
        if abs(exact_x - x) + abs(exact_y - y) > Actions.TOLERANCE:
            return [config.direction]
        columns = walls.data if isinstance(walls, Grid) else walls
        steps = Actions._directions_as_list
        return [action for action, (dx, dy) in steps if not columns[x + dx][y + dy]]

    @staticmethod
    def get_legal_neighbors(
        position: Sequence[float], walls: Grid
    ) -> list[tuple[int, int]]:
        """The cell itself is among them, last."""
        x, y = int(position[0] + 0.5), int(position[1] + 0.5)
        cells = [(x + dx, y + dy) for dx, dy in Actions._directions.values()]
        on_board = [
            (x, y) for x, y in cells if 0 <= x < walls.width and 0 <= y < walls.height
        ]
        return [(x, y) for x, y in on_board if not walls[x][y]]

    @staticmethod
    def get_successor(position: Sequence[float], action: str) -> tuple[float, float]:
        dx, dy = Actions.direction_to_vector(action)
        return position[0] + dx, position[1] + dy


class GameStateData:
    """The fields of a state. Those with a leading underscore tell of the last move."""

    food: Grid
    capsules: list[tuple[int, int]]
    agent_states: list[AgentState]
    layout: Any
    score: int
    timeleft: int
    score_change = 0
    _agent_moved: int | None = None
    _food_eaten: tuple[int, int] | None = None
    _food_added: list[tuple[int, int]] | None = None
    _capsule_eaten: tuple[int, int] | None = None
    _win = False
    _lose = False

    def __init__(self, prev_state: GameStateData | None = None) -> None:
        if prev_state is not None:
            self.food = prev_state.food.shallow_copy()
            self.capsules = prev_state.capsules[:]
            self.agent_states = self.copy_agent_states(prev_state.agent_states)
            self.layout = prev_state.layout
            self.score = prev_state.score
            self.timeleft = prev_state.timeleft

    def copy_agent_states(self, agent_states: list[AgentState]) -> list[AgentState]:
        return [agent.copy() for agent in agent_states]

    def deep_copy(self) -> GameStateData:
        twin = GameStateData(self)
        twin.food, twin.layout = self.food.copy(), self.layout.deep_copy()
        twin._agent_moved, twin._food_added = self._agent_moved, self._food_added
        twin._food_eaten, twin._capsule_eaten = self._food_eaten, self._capsule_eaten
        return twin

    def initialize(self, layout: Any, num_ghost_agents: int) -> None:
        self.layout, self.food, self.capsules = (
            layout,
            layout.food.copy(),
            layout.capsules[:],
        )
        starts = [
            Configuration(pos, Directions.STOP) for _, pos in layout.agent_positions
        ]
        self.agent_states = [
            AgentState(start, False) for start in starts[:num_ghost_agents]
        ]
        self.score = self.timeleft = 0

    def _essentials(self) -> tuple[Any, ...]:
        return self.score, tuple(self.agent_states), tuple(self.capsules), self.food

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, GameStateData)
            and self._essentials() == other._essentials()
        )

    def __hash__(self) -> int:
        return hash(self._essentials())

    def __str__(self) -> str:
        marks = Grid(self.layout.width, self.layout.height, " ")
        walls, dots = self.layout.walls.as_list(), self.food.as_list()
        for mark, cells in (("%", walls), (".", dots), ("o", self.capsules)):
            for x, y in cells:
                marks[x][y] = mark
        for agent in self.agent_states:
            if agent.configuration is not None:
                x, y = map(int, agent.configuration.pos)
                marks[x][y] = "<" if agent.is_pacman else "G"
        return f"{marks}\nScore: {self.score}\n"


class Game:
    """Only a name, for teams that import it. The referee runs the game, in another process."""
