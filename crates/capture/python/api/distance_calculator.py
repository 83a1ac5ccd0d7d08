"""Lengths of shortest paths through a maze."""

import random
import sys
import time

from tetrarch_distances import table_for

MYPY = False
if MYPY:
    from typing import Any, Iterator, Sequence


if sys.version_info[0] >= 3:
    from collections.abc import Mapping
else:
    from collections import Mapping

# The latest table, by its walls.
distance_map = {}  # type: dict[Any, Any]
_FAR = 100000


def manhattan_distance(x, y):
    # type: (Sequence[Any], Sequence[Any]) -> Any
    return abs(x[0] - y[0]) + abs(x[1] - y[1])


class _ByPair(Mapping):  # type: ignore[type-arg]
    """The table in the shape that teams expect of `_distances`."""

    def __init__(self, table):
        # type: (Any) -> None
        self.numbers = table[0]  # type: dict[Any, int]
        self.rows = table[1]  # type: dict[Any, list[int]]

    def __getitem__(self, pair):
        # type: (tuple[Any, Any]) -> int
        return self.rows[pair[0]][self.numbers[pair[1]]]

    def __iter__(self):
        # type: () -> Iterator[tuple[Any, Any]]
        return ((first, second) for first in self.rows for second in self.rows)

    def __len__(self):
        # type: () -> int
        return len(self.rows) ** 2


def compute_distances(layout):
    # type: (Any) -> _ByPair
    return _ByPair(table_for(tuple(layout.walls.as_list(False))))


def is_int(pos):
    # type: (Sequence[float]) -> bool
    return all(part == int(part) for part in pos)


def get_grids_1D(x):
    # type: (float) -> list[tuple[Any, float]]
    """The whole numbers beside `x`, each with its distance."""
    return [(near, abs(x - near)) for near in (int(x), int(x) + 1) if abs(x - near) < 1]


def get_grids_2D(pos):
    # type: (Sequence[float]) -> list[tuple[Any, float]]
    return [
        ((x, y), dx + dy)
        for x, dx in get_grids_1D(pos[0])
        for y, dy in get_grids_1D(pos[1])
    ]


def get_distance_on_grid(distances, pos1, pos2):
    # type: (Any, Any, Any) -> Any
    return distances.get((pos1, pos2), _FAR)


class DistanceCalculator:
    def __init__(self, layout, distancer, default=10000):
        # type: (Any, Any, int) -> None
        self.layout, self.distancer, self.default = layout, distancer, default

    def run(self):
        # type: () -> None
        distances = compute_distances(self.layout)
        # One maze at a time, or a kept team would fill the memory.
        distance_map.clear()
        self.distancer._distances = distance_map[self.layout.walls] = distances


class Distancer(object):
    """It gives Manhattan distances until `get_maze_distances` has been called."""

    def __init__(self, layout, default=10000):
        # type: (Any, int) -> None
        self.layout, self.default = layout, default
        self.dc = DistanceCalculator(layout, self, default)
        self._distances = None  # type: Any

    def get_maze_distances(self):
        # type: () -> None
        self.dc.run()

    def is_ready_for_maze_distance(self):
        # type: () -> bool
        return self._distances is not None

    def get_distance(self, pos1, pos2):
        # type: (Any, Any) -> Any
        try:
            table = self._distances
            return table.rows[pos1][table.numbers[pos2]]
        except (AttributeError, KeyError):
            pass
        if self._distances is None:
            return manhattan_distance(pos1, pos2)
        # A position between cells goes by way of the best cell beside it.
        return min(
            before + self.get_distance_on_grid(first, second) + after
            for first, before in get_grids_2D(pos1)
            for second, after in get_grids_2D(pos2)
        )

    def get_distance_on_grid(self, pos1, pos2):
        # type: (Any, Any) -> Any
        if (pos1, pos2) not in self._distances:
            raise ValueError("Positions not in grid: {}".format((pos1, pos2)))
        return self._distances[pos1, pos2]
