"""The six features of `classic` in Lines of Action, in plain Python.

Each takes the place of the built-in one of its name, and has the same values:

    tetrarch eval loa --player classic:features=python/examples/loa_features.py
"""

from tetrarch import Board

# A feature's weight is 1 unless it is given here. It is negative where less is better.
WEIGHTS = {
    "piece_square": 0.07,
    "area": -0.7,
    "mobility": 2,
    "connectedness": 1.8,
    "quads": 0.5,
    "density": -2.4,
}

# One quarter of the table for each size of board, from a corner inwards.
QUARTERS = {
    8: [[-80, -25, -20, -20], [-25, 10, 10, 10], [-20, 10, 25, 25], [-20, 10, 25, 50]],
    6: [[-80, -25, -20], [-25, 10, 25], [-20, 25, 50]],
}


def piece_square(board: Board, side: int) -> float:
    """The sum of a table over the side's pieces."""
    quarter, last = QUARTERS[board.size], board.size - 1
    return sum(
        quarter[min(x, last - x)][min(y, last - y)] for x, y in board.pieces(side)
    )


def area(board: Board, side: int) -> float:
    """The smallest rectangle that holds them."""
    files, ranks = zip(*board.pieces(side), strict=True)
    width: int = max(files) - min(files) + 1
    height: int = max(ranks) - min(ranks) + 1
    return width * height


def mobility(board: Board, side: int) -> float:
    """Its legal moves."""
    return len(board.legal_moves(side))


def connectedness(board: Board, side: int) -> float:
    """The friendly neighbours of each piece."""
    own = set(board.pieces(side))
    onwards = (1, 0), (0, 1), (1, 1), (-1, 1)
    return 2 * sum((x + dx, y + dy) in own for x, y in own for dx, dy in onwards)


def quads(board: Board, side: int) -> float:
    """The 2x2 blocks that hold three or four."""
    blocks: dict[tuple[int, int], int] = {}
    for x, y in board.pieces(side):
        for corner in (x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1):
            blocks[corner] = blocks.get(corner, 0) + 1
    return sum(count >= 3 for count in blocks.values())


def density(board: Board, side: int) -> float:
    """The distances to the centre of mass."""
    own = board.pieces(side)
    count = len(own)
    files, ranks = sum(x for x, _ in own), sum(y for _, y in own)
    # Times the count, the distances are whole numbers, and so their sum is exact.
    scaled = (max(abs(count * x - files), abs(count * y - ranks)) for x, y in own)
    return sum(scaled) / count
