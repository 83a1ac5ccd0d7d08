"""A maze as it starts."""

from __future__ import annotations

import os
import random
from typing import Any, Sequence

from game import Grid

_START_RANKS = {"P": 0, "G": 1, "1": 1, "2": 2, "3": 3, "4": 4}


class Layout:
    """Made from rows of text, the top one first. A name may come before them."""

    def __init__(self, *name_and_rows: Any) -> None:
        self.layout_name = name_and_rows[0] if len(name_and_rows) > 1 else ""
        self.layout_text: list[str] = name_and_rows[-1]
        self.width, self.height = len(self.layout_text[0]), len(self.layout_text)
        self.walls, self.food = (
            Grid(self.width, self.height),
            Grid(self.width, self.height),
        )
        self.capsules: list[tuple[int, int]] = []
        starts = []
        for y, row in enumerate(reversed(self.layout_text)):
            for x, mark in enumerate(row[: self.width]):
                self.walls[x][y], self.food[x][y] = mark == "%", mark == "."
                if mark == "o":
                    self.capsules.append((x, y))
                elif mark in _START_RANKS:
                    starts.append((_START_RANKS[mark], (x, y)))
        self.agent_positions = [(False, pos) for _, pos in sorted(starts)]
        self.num_ghosts = len(starts)
        self.total_food = self.food.count()

    def get_num_ghosts(self) -> int:
        return self.num_ghosts

    def is_wall(self, pos: Sequence[int]) -> Any:
        return self.walls[pos[0]][pos[1]]

    def get_random_legal_position(self) -> tuple[int, int]:
        return random.choice(self.walls.as_list(False))

    def _corners(self) -> list[tuple[int, int]]:
        return [(x, y) for x in (1, self.width - 2) for y in (1, self.height - 2)]

    def get_random_corner(self) -> tuple[int, int]:
        return random.choice(self._corners())

    def get_furthest_corner(self, pac_pos: Sequence[float]) -> tuple[int, int]:
        x, y = pac_pos
        return max(
            self._corners(), key=lambda it: (abs(it[0] - x) + abs(it[1] - y), it)
        )

    def deep_copy(self) -> Layout:
        twin = object.__new__(Layout)
        vars(twin).update(vars(self))
        twin.walls, twin.food = self.walls.copy(), self.food.copy()
        twin.capsules, twin.agent_positions = self.capsules[:], self.agent_positions[:]
        twin.layout_text = self.layout_text[:]
        return twin

    def __str__(self) -> str:
        return "\n".join(self.layout_text)


def get_layout(name: str) -> Layout | None:
    """Loads a maze from the team's folder, or from its `layouts`."""
    file = name if name.endswith(".lay") else name + ".lay"
    for path in filter(os.path.isfile, (os.path.join("layouts", file), file)):
        with open(path, encoding="utf-8-sig") as lines:
            return Layout([line.strip() for line in lines if line.strip()])
    return None
