"""Lengths of shortest paths through a maze."""

from __future__ import annotations

import math
from typing import Any, Iterator, Mapping, Sequence, Tuple

from tetrarch_distances import Table, table_for

Cell = Tuple[int, int]


def manhattan_distance(x: Sequence[Any], y: Sequence[Any]) -> Any:
    return abs(x[0] - y[0]) + abs(x[1] - y[1])


class _ByPair(Mapping[Tuple[Cell, Cell], int]):
    """The table in the shape that teams expect of `_distances`."""

    def __init__(self, table: Table) -> None:
        self.numbers, self.rows = table

    def __getitem__(self, pair: tuple[Cell, Cell]) -> int:
        return self.rows[pair[0]][self.numbers[pair[1]]]

    def __iter__(self) -> Iterator[tuple[Cell, Cell]]:
        return ((first, second) for first in self.rows for second in self.rows)

    def __len__(self) -> int:
        return len(self.rows) ** 2


def compute_distances(layout: Any) -> _ByPair:
    return _ByPair(table_for(tuple(layout.walls.as_list(False))))


def _cells_around(pos: Sequence[float]) -> list[Cell]:
    xs, ys = ({math.floor(part), math.ceil(part)} for part in pos)
    return [(x, y) for x in xs for y in ys]


class Distancer:
    """It gives Manhattan distances until `get_maze_distances` has been called."""

    def __init__(self, layout: Any, default: int = 10000) -> None:
        self.layout, self.default = layout, default
        self._distances: _ByPair | None = None
        self._numbers: dict[Cell, int] = {}
        self._rows: dict[Cell, list[int]] = {}

    def get_maze_distances(self) -> None:
        self._distances = compute_distances(self.layout)
        self._numbers, self._rows = self._distances.numbers, self._distances.rows

    def is_ready_for_maze_distance(self) -> bool:
        return self._distances is not None

    def get_distance(self, pos1: Any, pos2: Any) -> Any:
        try:
            return self._rows[pos1][self._numbers[pos2]]
        except KeyError:
            pass
        if self._distances is None:
            return manhattan_distance(pos1, pos2)
        # A position between cells goes by way of the best cell beside it.
        return min(
            manhattan_distance(pos1, first)
            + self.get_distance_on_grid(first, second)
            + manhattan_distance(second, pos2)
            for first in _cells_around(pos1)
            for second in _cells_around(pos2)
        )

    def get_distance_on_grid(self, pos1: Cell, pos2: Cell) -> int:
        if pos1 not in self._rows or pos2 not in self._rows:
            raise ValueError(f"Positions not in grid: {(pos1, pos2)}")
        return self._rows[pos1][self._numbers[pos2]]
