"""A maze as it starts."""

import io
import os
import random
from functools import reduce

from capture_geometry import manhattan_distance
from game import Actions, Grid

MYPY = False
if MYPY:
    from typing import Any, Sequence


VISIBILITY_MATRIX_CACHE = {}  # type: dict[str, Grid]
_START_RANKS = {"P": 0, "G": 1, "1": 1, "2": 2, "3": 3, "4": 4}


class Layout(object):
    """Made from rows of text, the top one first. A name may come before them."""

    def __init__(self, *name_and_rows):
        # type: (*Any) -> None
        self.layout_name = name_and_rows[0] if len(name_and_rows) > 1 else ""
        self.layout_text = name_and_rows[-1]  # type: list[str]
        self.width, self.height = len(self.layout_text[0]), len(self.layout_text)
        self.walls, self.food = (
            Grid(self.width, self.height),
            Grid(self.width, self.height),
        )
        self.capsules = []  # type: list[tuple[int, int]]
        self.agent_positions = []  # type: list[Any]
        self.num_ghosts = 0
        self.process_layout_text(self.layout_text)
        self.total_food = self.food.count()
        # One spelling has these names in camel case among others that are not.
        self.layoutText, self.agentPositions = self.layout_text, self.agent_positions
        self.totalFood, self.numGhosts = self.total_food, self.num_ghosts

    def process_layout_text(self, layout_text):
        # type: (Sequence[str]) -> None
        for y, row in enumerate(reversed(layout_text)):
            for x, mark in enumerate(row[: self.width]):
                self.process_layout_char(x, y, mark)
        self.agent_positions = [
            (rank == 0, pos) for rank, pos in sorted(self.agent_positions)
        ]

    def process_layout_char(self, x, y, layout_char):
        # type: (int, int, str) -> None
        if layout_char == "%":
            self.walls.data[x][y] = True
        elif layout_char == ".":
            self.food.data[x][y] = True
        elif layout_char == "o":
            self.capsules.append((x, y))
        elif layout_char in _START_RANKS:
            self.agent_positions.append((_START_RANKS[layout_char], (x, y)))
            self.num_ghosts += layout_char != "P"

    def _line_of_sight(self, x, y, dx, dy):
        # type: (int, int, int, int) -> set[tuple[float, float]]
        """The cells up to the next wall, and the points half way between them."""
        points = set()
        while dx or dy:
            points.add((x + dx / 2.0, y + dy / 2.0))
            x, y = x + dx, y + dy
            if self.walls[x][y]:
                break
            points.add((x, y))
        return points

    def initialize_visibility_matrix(self):
        # type: () -> None
        if str(self) not in VISIBILITY_MATRIX_CACHE:
            lines = VISIBILITY_MATRIX_CACHE[str(self)] = Grid(self.width, self.height)
            for x, y in self.walls.as_list(False):
                lines[x][y] = {
                    action: self._line_of_sight(x, y, dx, dy)
                    for action, (dx, dy) in Actions._directions_as_list
                }
        self.visibility = VISIBILITY_MATRIX_CACHE[str(self)]

    def is_visible_from(self, ghost_pos, pac_pos, pac_direction):
        # type: (Any, Any, str) -> bool
        return (
            ghost_pos
            in self.visibility[int(pac_pos[0])][int(pac_pos[1])][pac_direction]
        )

    def get_num_ghosts(self):
        # type: () -> int
        return self.num_ghosts

    def is_wall(self, pos):
        # type: (Sequence[int]) -> Any
        return self.walls[pos[0]][pos[1]]

    def get_random_legal_position(self):
        # type: () -> tuple[int, int]
        while True:
            pos = random.choice(range(self.width)), random.choice(range(self.height))
            if not self.is_wall(pos):
                return pos

    def _corners(self):
        # type: () -> list[tuple[int, int]]
        return [(x, y) for x in (1, self.width - 2) for y in (1, self.height - 2)]

    def get_random_corner(self):
        # type: () -> tuple[int, int]
        return random.choice(self._corners())

    def get_furthest_corner(self, pac_pos):
        # type: (Sequence[float]) -> tuple[int, int]
        return max(
            self._corners(), key=lambda it: (manhattan_distance(it, pac_pos), it)
        )

    def deep_copy(self):
        # type: () -> Layout
        twin = object.__new__(Layout)
        twin.__dict__ = self.__dict__.copy()
        twin.walls, twin.food = self.walls.copy(), self.food.copy()
        twin.capsules = self.capsules[:]
        twin.agent_positions = twin.agentPositions = self.agent_positions[:]
        twin.layout_text = twin.layoutText = self.layout_text[:]
        return twin

    def __str__(self):
        # type: () -> str
        return "\n".join(self.layout_text)


def try_to_load(fullname):
    # type: (str) -> Layout | None
    if not os.path.isfile(fullname):
        return None
    with io.open(fullname, encoding="utf-8-sig") as lines:
        return Layout([str(line.strip()) for line in lines if line.strip()])


def get_layout(name, back=2):
    # type: (str, int) -> Layout | None
    """Loads a maze from the team's folder or its `layouts`, or from up to `back` folders above."""
    file = name if name.endswith(".lay") else name + ".lay"
    for steps in range(max(back, 0) + 1):
        for folder in ("layouts", ""):
            found = try_to_load(os.path.join("../" * steps, folder, file))
            if found:
                return found
    return None
