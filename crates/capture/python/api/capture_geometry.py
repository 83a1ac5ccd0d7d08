"""What our other modules need of `util`, which a team may replace with its own."""

MYPY = False
if MYPY:
    from typing import Any, Sequence


def manhattan_distance(xy1, xy2):
    # type: (Sequence[Any], Sequence[Any]) -> Any
    return abs(xy1[0] - xy2[0]) + abs(xy1[1] - xy2[1])


def nearest_point(pos):
    # type: (Sequence[float]) -> tuple[int, int]
    x, y = pos
    return int(x + 0.5), int(y + 0.5)
