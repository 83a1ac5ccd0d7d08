"""All distances in a maze. The last table outlives its game, since a pair of games shares one."""

import sys

MYPY = False
if MYPY:
    from typing import Any


_latest = {}  # type: dict[Any, Any]


def table_for(cells):
    # type: (tuple[Any, ...]) -> Any
    """Each cell's number, and its distances to the cells by number."""
    if cells not in _latest:
        _latest.clear()
        _latest[cells] = _work_out(cells)
    return _latest[cells]


def _work_out(cells):
    # type: (tuple[Any, ...]) -> Any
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
