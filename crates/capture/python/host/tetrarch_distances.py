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
    rows = {}  # type: dict[Any, list[int]]
    far = sys.maxsize
    # Most mazes are unchanged by a half turn, which reverses the order of their cells.
    is_symmetric = (
        len({(a[0] + b[0], a[1] + b[1]) for a, b in zip(cells, cells[::-1])}) == 1
    )
    for source, cell in enumerate(cells):
        if is_symmetric and cells[-1 - source] in rows:
            rows[cell] = rows[cells[-1 - source]][::-1]
            continue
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
