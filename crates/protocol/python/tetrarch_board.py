"""A board to work on, for a bot in plain Python. It needs no other file or package.

Othello and Lines of Action have a `Position`, on which moves can be tried. The other
games have a `View` of one turn.
"""

from __future__ import annotations

from collections import deque
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Tuple

Square = Tuple[int, int]

_AXES = [(1, 0), (0, 1), (1, 1), (1, -1)]
_DIRECTIONS = _AXES + [(-x, -y) for x, y in _AXES]
_STARTS = {
    "othello": "-" * 27 + "OX------XO" + "-" * 27 + " X",
    "loa": "1bbbbbb1/w6w/w6w/w6w/w6w/w6w/w6w/1bbbbbb1 b",
}


def _name(square: Square) -> str:
    return f"{'abcdefgh'[square[0]]}{square[1] + 1}"


class Board:
    """The pieces of Othello or Lines of Action. It never changes.

    A side is 0 for Black and 1 for White. A square is (file, rank) from 0, so b1 is (1, 0).
    """

    def __init__(self, owners: dict[Square, int], mover: int, size: int = 8) -> None:
        self._owners = owners
        #: The side to move.
        self.mover = mover
        #: The squares along one edge.
        self.size = size

    def __getitem__(self, square: Square) -> int | None:
        """The side whose piece is on a square, or None if it is empty or off the board."""
        return self._owners.get(square)

    def squares(self) -> list[Square]:
        """All the squares, from a1 along the ranks."""
        return [(x, y) for y in range(self.size) for x in range(self.size)]

    def pieces(self, side: int) -> list[Square]:
        """The squares on which a side's pieces stand."""
        own = (square for square, owner in self._owners.items() if owner == side)
        return sorted(own, key=lambda square: square[::-1])

    @staticmethod
    def square(name: str) -> Square:
        """The square of a name such as `b1`."""
        return "abcdefgh".index(name[0]), int(name[1:]) - 1

    def legal_moves(self, side: int) -> list[str]:
        """The moves that a side would have if it were to move. A pass is none."""
        raise NotImplementedError

    def _after(self, move: str) -> Board:
        raise NotImplementedError

    def _passed(self) -> Board:
        return type(self)(self._owners, 1 - self.mover, self.size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((frozenset(self._owners.items()), self.mover))


class _OthelloBoard(Board):
    @classmethod
    def parse(cls, text: str) -> Board:
        marks, mover = text.split()
        taken = [(at, mark) for at, mark in enumerate(marks) if mark in "XO"]
        owners = {(at % 8, at // 8): "XO".index(mark) for at, mark in taken}
        return cls(owners, "XO".index(mover))

    def __str__(self) -> str:
        marks = ("XO-"[self._owners.get(square, 2)] for square in self.squares())
        return f"{''.join(marks)} {'XO'[self.mover]}"

    def _run(self, square: Square, step: Square, side: int) -> list[Square]:
        """A side's discs in a row from beside a square, and then the square beyond."""
        x, y = square[0] + step[0], square[1] + step[1]
        run = [(x, y)]
        while self._owners.get((x, y)) == side:
            x, y = x + step[0], y + step[1]
            run.append((x, y))
        return run

    def legal_moves(self, side: int) -> list[str]:
        owners, targets = self._owners, set()
        for (x, y), owner in owners.items():
            for step in _DIRECTIONS if owner == side else ():
                if owners.get((x + step[0], y + step[1])) == 1 - side:
                    file, rank = end = self._run((x, y), step, 1 - side)[-1]
                    if end not in owners and 0 <= file < 8 and 0 <= rank < 8:
                        targets.add((rank, file))
        return [_name((file, rank)) for rank, file in sorted(targets)]

    def _after(self, move: str) -> Board:
        square = self.square(move)
        owners = {**self._owners, square: self.mover}
        for step in _DIRECTIONS:
            run = self._run(square, step, 1 - self.mover)
            if self[run[-1]] == self.mover:
                owners.update(dict.fromkeys(run, self.mover))
        return _OthelloBoard(owners, 1 - self.mover)


class _LoaBoard(Board):
    @classmethod
    def parse(cls, text: str) -> Board:
        drawn, mover = text.split()
        ranks = drawn.split("/")[::-1]
        owners = {}
        for y, rank in enumerate(ranks):
            marks = "".join("." * int(it) if it.isdigit() else it for it in rank)
            for x, mark in enumerate(marks):
                if mark != ".":
                    owners[x, y] = "bw".index(mark)
        return cls(owners, "bw".index(mover), len(ranks))

    def __str__(self) -> str:
        lines = range(self.size)
        text = "/".join(
            "".join("bw."[self._owners.get((x, y), 2)] for x in lines)
            for y in reversed(lines)
        )
        for gap in range(self.size, 0, -1):
            text = text.replace("." * gap, str(gap))
        return f"{text} {'bw'[self.mover]}"

    def legal_moves(self, side: int) -> list[str]:
        owners, moves = self._owners, []
        # A line is known by its axis, and by a cross product that all its squares share.
        counts: dict[tuple[int, int, int], int] = {}
        for x, y in owners:
            for dx, dy in _AXES:
                line = dx, dy, x * dy - y * dx
                counts[line] = counts.get(line, 0) + 1
        for x, y in self.pieces(side):
            targets = []
            for dx, dy in _AXES:
                length = counts[dx, dy, x * dy - y * dx]
                for sign in 1, -1:
                    file, rank = x + sign * length * dx, y + sign * length * dy
                    is_on = 0 <= file < self.size and 0 <= rank < self.size
                    steps = range(sign, sign * length, sign)
                    between = (owners.get((x + n * dx, y + n * dy)) for n in steps)
                    if is_on and self[file, rank] != side and 1 - side not in between:
                        targets.append((rank, file))
            for rank, file in sorted(targets):
                mark = "x" if (file, rank) in owners else "-"
                moves.append(_name((x, y)) + mark + _name((file, rank)))
        return moves

    def _after(self, move: str) -> Board:
        owners = dict(self._owners)
        owners[self.square(move[3:])] = owners.pop(self.square(move[:2]))
        return _LoaBoard(owners, 1 - self.mover, self.size)

    def is_connected(self, side: int) -> bool:
        left = {square for square, owner in self._owners.items() if owner == side}
        reached = [left.pop()]
        for x, y in reached:
            near = left.intersection((x + dx, y + dy) for dx, dy in _DIRECTIONS)
            left -= near
            reached += near
        return not left


class _LoaRules(NamedTuple):
    double_connection_draws: bool = False
    #: A side that cannot move `passes`, `loses` or `draws`.
    blocked: str = "passes"
    drawing_occurrence: int = 3
    repeats_with_either_mover: bool = False
    max_plies: int = 10_000
    max_quiet_plies: int = 10_000


_LOA_RULES = {
    "standard": _LoaRules(),
    "olympiad": _LoaRules(double_connection_draws=True),
    "openspiel": _LoaRules(False, "loses", 2, True, max_plies=1000),
    "playstrategy": _LoaRules(True, "draws", 5, max_quiet_plies=100),
}


class Position:
    """A game of Othello or Lines of Action at one moment. It never changes."""

    sides = "black", "white"
    #: About how long the move may take, if that is limited by time.
    seconds: float | None = None

    def __init__(
        self, game: str, position: str | None = None, *, rules: str = "standard"
    ) -> None:
        self.game, self.rules = game, rules
        parse = _OthelloBoard.parse if game == "othello" else _LoaBoard.parse
        self.board = parse(position or _STARTS[game])
        #: The moves since the start, passes included.
        self.moves: list[str] = []
        #: The boards since the last capture, which are all that can come back.
        self._boards = [self.board]

    def _after(self, move: str) -> Position:
        later = Position.__new__(Position)
        later.game, later.rules = self.game, self.rules
        later.board = (
            self.board._passed() if move == "pass" else self.board._after(move)
        )
        later.moves = [*self.moves, move]
        can_repeat = self.game == "loa" and "x" not in move
        later._boards = [*self._boards, later.board] if can_repeat else [later.board]
        return later

    @cached_property
    def _steps(self) -> list[str]:
        return self.board.legal_moves(self.board.mover)

    @cached_property
    def result(self) -> str | None:
        """`black`, `white` or `draw`, once the game is over."""
        board = self.board
        if isinstance(board, _LoaBoard):
            return self._loa_result(board, _LOA_RULES[self.rules])
        if self._steps or board.legal_moves(1 - board.mover):
            return None
        lead = len(board.pieces(0)) - len(board.pieces(1))
        return self.sides[lead < 0] if lead else "draw"

    def _loa_result(self, board: _LoaBoard, rules: _LoaRules) -> str | None:
        mover, other = self.sides[board.mover], self.sides[1 - board.mover]
        is_connected = board.is_connected(board.mover)
        if board.is_connected(1 - board.mover):
            return "draw" if is_connected and rules.double_connection_draws else other
        if is_connected:
            return mover
        comparable = self._boards[:: -1 if rules.repeats_with_either_mover else -2]
        if (
            sum(it._owners == board._owners for it in comparable)
            >= rules.drawing_occurrence
            or len(self.moves) >= rules.max_plies
            or len(self._boards) > rules.max_quiet_plies
        ):
            return "draw"
        if rules.blocked == "passes" or self._steps:
            return None
        return other if rules.blocked == "loses" else "draw"

    @property
    def is_over(self) -> bool:
        return self.result is not None

    @property
    def to_move(self) -> list[int]:
        """The side to move, and none at the end."""
        return [] if self.is_over else [self.board.mover]

    def legal_moves(self) -> list[str]:
        """A forced pass is `pass`."""
        return [] if self.is_over else list(self._steps) or ["pass"]

    def play(self, *moves: str) -> Position:
        """The position after some legal moves."""
        position = self
        for move in moves:
            if move not in position.legal_moves():
                raise ValueError(f"{move!r} is illegal in {position}")
            position = position._after(move)
        return position

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.board == other.board

    def __hash__(self) -> int:
        return hash(self.board)

    def __str__(self) -> str:
        return str(self.board)

    def __repr__(self) -> str:
        return f"<Position of {self.game}: {self}>"


@lru_cache(maxsize=1)
def _distances_on(floor: frozenset[Square]) -> dict[Square, dict[Square, int]]:
    """Those found so far, which serve every turn on the same map."""
    return {}


@lru_cache(maxsize=1)
def _floor_of(layout: tuple[str, ...]) -> frozenset[Square]:
    rows = enumerate(reversed(layout))
    return frozenset((x, y) for y, row in rows for x, it in enumerate(row) if it != "%")


class Grid:
    """The squares of a map, each as (x, y)."""

    #: What each move that is a step adds to a square.
    steps: dict[str, Square]

    def __init__(self, floor: frozenset[Square]) -> None:
        #: The squares on which a player can stand.
        self.floor = floor
        self._distances = _distances_on(floor)

    def after(self, square: Square, move: str) -> Square:
        """Where a move leads from a square."""
        dx, dy = self.steps.get(move, (0, 0))
        target = square[0] + dx, square[1] + dy
        return target if target in self.floor else square

    def distance(self, start: Square, goal: Square) -> int:
        """The steps of the shortest way, or the number of squares if there is none."""
        if start not in self._distances:
            found = self._distances[start] = {start: 0}
            waiting = deque([start])
            while waiting:
                square = waiting.popleft()
                for move in self.steps:
                    if (near := self.after(square, move)) not in found:
                        found[near] = found[square] + 1
                        waiting.append(near)
        return self._distances[start].get(goal, len(self.floor))


class Maze(Grid):
    """Capture the Flag as one agent sees it. (0, 0) is at the lower left."""

    def __init__(self, seen: dict[str, Any]) -> None:
        rows = tuple(seen["layout"])
        super().__init__(_floor_of(rows))
        self.steps = {
            "North": (0, 1),
            "South": (0, -1),
            "East": (1, 0),
            "West": (-1, 0),
        }
        self.width, self.height = len(rows[0]), len(rows)
        self._seat: int = seen["agent"]
        #: Where each of the four agents is, or None if it is unseen.
        self.agents: list[Square | None] = [it and (it[0], it[1]) for it in seen["pos"]]
        x, y = seen["pos"][self._seat]
        self.me: Square = x, y
        #: The opponents in sight that are ghosts, and not scared.
        self.ghosts: list[Square] = [
            square
            for seat, square in enumerate(self.agents)
            if square
            and (seat - self._seat) % 2
            and not (seen["pacman"][seat] or seen["scared"][seat])
        ]
        #: The dots that this agent carries.
        self.carrying: int = seen["carrying"][self._seat]
        dots = [(x, y) for x, y in seen["food"]]
        #: The dots that its team may eat, and those that it defends.
        self.food = [dot for dot in dots if not self.is_home(dot)]
        self.own_food = [dot for dot in dots if self.is_home(dot)]
        self.capsules: list[Square] = [(x, y) for x, y in seen["capsules"]]

    def is_home(self, square: Square) -> bool:
        return (square[0] < self.width // 2) == (self._seat % 2 == 0)


class FruitBoard(Grid):
    """Fruitbots as one player sees it. (0, 0) is at the upper left."""

    def __init__(self, seen: dict[str, Any]) -> None:
        self.width: int = seen["width"]
        self.height: int = seen["height"]
        super().__init__(
            frozenset((x, y) for x in range(self.width) for y in range(self.height))
        )
        self.steps = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}
        self.me: Square = seen["me"][0], seen["me"][1]
        self.opponent: Square = seen["opponent"][0], seen["opponent"][1]
        #: The type, from 1, of the fruit on each square that has one.
        self.fruit: dict[Square, int] = {
            (x, y): kind
            for x, column in enumerate(seen["board"])
            for y, kind in enumerate(column)
            if kind
        }

    def distance(self, start: Square, goal: Square) -> int:
        return abs(start[0] - goal[0]) + abs(start[1] - goal[1])


class View:
    """One turn of any other game: all that the seat may know."""

    #: About how long the move may take, if that is limited by time.
    seconds: float | None = None

    def __init__(self, turn: dict[str, Any]) -> None:
        self.game: str = turn["game"]
        self.seat: int = turn["seat"]
        self._turn = turn

    def legal_moves(self) -> list[str]:
        return list(self._turn["legal"])

    def observation(self) -> dict[str, Any]:
        """As the JSON protocol sends it."""
        observation: dict[str, Any] = self._turn["observation"]
        return observation

    @cached_property
    def board(self) -> Any:
        """A `Maze`, a `FruitBoard`, or None in a game that is not Tetrarch's own."""
        if self.game == "capture":
            return Maze(self.observation())
        return FruitBoard(self.observation()) if self.game == "fruit" else None


def position_of(turn: dict[str, Any]) -> Position | View:
    """From a `turn` of the JSON protocol, with the `game` and the `rules` of its `hello`."""
    seen, limit = turn["observation"], turn["limit"]
    position: Position | View
    if turn["game"] in _STARTS:
        position = Position(turn["game"], seen["start"], rules=turn["rules"])
        for move in seen["moves"]:
            position = position._after(move)
    else:
        position = View(turn)
    if "time_ms" in limit:
        position.seconds = limit["time_ms"] / 1000
    elif "remaining_ms" in limit:
        share = limit["remaining_ms"] / 30 + limit["increment_ms"]
        position.seconds = min(share, limit["remaining_ms"] / 2) / 1000
    return position
