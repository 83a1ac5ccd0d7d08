"""All distances in a maze. The last table outlives its game, since a pair of games shares one."""

from __future__ import annotations

import functools
import sys
from typing import Dict, List, Tuple

Cell = Tuple[int, int]
# Each cell's number, and its distances to the cells by number.
Table = Tuple[Dict[Cell, int], Dict[Cell, List[int]]]


@functools.lru_cache(maxsize=1)
def table_for(cells: tuple[Cell, ...]) -> Table:
    numbers = {cell: number for number, cell in enumerate(cells)}
    around = [[(x, y + 1), (x, y - 1), (x + 1, y), (x - 1, y)] for x, y in cells]
    neighbours = [
        [numbers[cell] for cell in four if cell in numbers] for four in around
    ]
    rows = {}
    far = sys.maxsize
    for source, cell in enumerate(cells):
        distances = [far] * len(cells)
        queue = [source]
        distances[source] = 0
        for visited in queue:
            distance = distances[visited] + 1
            for neighbour in neighbours[visited]:
                if distances[neighbour] is far:
                    distances[neighbour] = distance
                    queue.append(neighbour)
        rows[cell] = distances
    return numbers, rows
