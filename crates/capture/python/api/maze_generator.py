"""Random mazes for a team's own games. Under Python 3 a seed gives the maze of `RANDOM<seed>`."""

import random
import sys

MYPY = False
if MYPY:
    from typing import Any


W, F, C, E = "%", ".", "o", " "
MAX_DIFFERENT_MAZES = 10000


class Maze:
    """A room, whose corner lies at `anchor` in the grid of `root`. Rows count from the top."""

    def __init__(self, rows, cols, anchor=(0, 0), root=None):
        # type: (int, int, Any, Any) -> None
        self.r, self.c, self.anchor, self.root = rows, cols, anchor, root or self
        self.grid = [[E] * cols for _ in range(rows)]
        self.rooms = []  # type: list[Maze]

    def to_map(self):
        # type: () -> None
        """Puts its half turn on its right, and a wall around both."""
        rows = [
            [W] + left + right[::-1] + [W]
            for left, right in zip(self.grid, self.grid[::-1])
        ]
        self.r, self.c = self.r + 2, 2 * self.c + 2
        self.grid = [[W] * self.c] + rows + [[W] * self.c]

    def add_wall(self, i, gaps=1, vert=True):
        # type: (int, float, bool) -> bool
        """Divides the room at offset `i`, unless the wall would be nothing but gaps."""
        (top, left), grid = self.anchor, self.root.grid
        first, size, end = (
            (top, self.r, self.root.r) if vert else (left, self.c, self.root.c)
        )
        line = [(at, left + i) if vert else (top + i, at) for at in range(end)]
        is_open = [grid[row][column] == E for row, column in line]
        # It must not block a gap in the wall that it meets.
        start = first + (first > 0 and is_open[first - 1])
        stop = first + size - (first + size < end and is_open[first + size])
        cells = line[start:stop]
        if len(cells) <= gaps:
            return False
        random.shuffle(cells)
        for row, column in cells[int(round(gaps)) :]:  # noqa: RUF046 (a float in Python 2)
            grid[row][column] = W
        for offset, across in ((0, i), (i + 1, (self.c if vert else self.r) - i - 1)):
            shape = (self.r, across) if vert else (across, self.c)
            corner = (top, left + offset) if vert else (top + offset, left)
            self.rooms.append(Maze(shape[0], shape[1], corner, self.root))
        return True

    def __str__(self):
        # type: () -> str
        return "\n".join(map("".join, self.grid))


def make(room, depth, gaps=1, vert=True, min_width=1, gapfactor=0.5):
    # type: (Maze, int, float, bool, int, float) -> None
    """Divides a room, and then its parts."""
    vert ^= (room.c if vert else room.r) < min_width + 2
    offsets = range(1, (room.c if vert else room.r) - 1)
    if offsets and room.add_wall(
        random.choice(offsets if depth else offsets[-1:]), gaps, vert
    ):
        for part in room.rooms:
            make(
                part,
                depth + 1,
                max(1, gaps * gapfactor),
                not vert,
                min_width,
                gapfactor,
            )


def make_with_prison(room, depth, gaps=1, vert=True, min_width=1, gapfactor=0.5):
    # type: (Maze, int, float, bool, int, float) -> int
    """Begins with corridors from the start, and returns the columns that they take."""
    # The contest wastes a draw here.
    random.randint(0, 2)
    draw = random.random()
    taken = next(
        columns
        for bound, columns in ((0.5, 2), (0.7, 0), (0.9, 4), (1, 6))
        if draw < bound
    )
    for column in range(1, taken, 2):
        for row in range(1, room.r) if column % 4 == 1 else range(room.r - 1):
            room.root.grid[row][column] = W
    room.rooms.append(
        Maze(
            room.r, room.c - taken, (room.anchor[0], room.anchor[1] + taken), room.root
        )
    )
    make(room.rooms[-1], depth + 1, gaps, vert, min_width, gapfactor)
    return taken


def copy_grid(grid):
    # type: (list[list[str]]) -> list[list[str]]
    return [row[:] for row in grid]


def add_pacman_stuff(maze, max_food=60, max_capsules=4, toskip=0):
    # type: (Maze, int, int, int) -> None
    """Adds dots in the dead ends, the start cells, capsules, and more dots."""
    grid, half = maze.grid, maze.c // 2

    def is_free(row, column):
        # type: (int, int) -> bool
        return (
            grid[row][column] == E
            and column < half - 1
            and (row <= maze.r - 6 or column >= 6)
        )

    def is_dead_end(row, column):
        # type: (int, int) -> bool
        around = (
            grid[row - 1][column],
            grid[row + 1][column],
            grid[row][column - 1],
            grid[row][column + 1],
        )
        return around.count(E) == 1

    def put(row, column, mark):
        # type: (int, int, str) -> None
        grid[row][column] = grid[-1 - row][-1 - column] = mark

    cells = [
        (row, column) for row in range(maze.r) for column in range(1 + toskip, half)
    ]
    for _ in range(2):
        for row, column in [
            cell for cell in cells if is_free(*cell) and is_dead_end(*cell)
        ]:
            put(row, column, F)
    grid[-3][1], grid[2][-2], grid[-2][1], grid[1][-2] = "1", "2", "3", "4"
    for mark, wanted, last in ((C, max_capsules, half - 2), (F, max_food, half - 1)):
        while str(maze).count(mark) < wanted:
            row, column = (
                random.randint(1, maze.r - 1),
                random.randint(1 + toskip, last),
            )
            if column < half - 2 and is_free(row, column):
                put(row, column, mark)


def generate_maze(seed=None):
    # type: (Any) -> str
    random.seed(seed or random.randint(1, MAX_DIFFERENT_MAZES))
    maze = Maze(16, 16)
    taken = make_with_prison(maze, 0, 3, gapfactor=min(0.65, random.gauss(0.5, 0.1)))
    maze.to_map()
    add_pacman_stuff(maze, toskip=taken)
    return str(maze)
