"""Files that only define `choose_move`, and the board in plain Python that they get."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from tetrarch import Position

SOURCE = Path(__file__).parents[2] / "crates/protocol/python/tetrarch_board.py"
plain = SimpleNamespace(**runpy.run_path(str(SOURCE)))
LOA_RULES = ["standard", "olympiad", "openspiel", "playstrategy"]


def turn(position, seat=None):
    return {
        "game": position.game,
        "rules": position.rules,
        "seat": position.to_move[0] if seat is None else seat,
        "observation": position.observation(seat),
        "legal": position.legal_moves(seat),
        "limit": {"time_ms": 250},
    }


def assert_same_game(ours, choose):
    theirs = plain.position_of(turn(ours))
    while True:
        facts = [
            (str(it), it.legal_moves(), it.result, it.to_move, it.moves)
            for it in (ours, theirs)
        ]
        assert facts[0] == facts[1]
        if ours.is_over:
            return ours
        move = choose(ours)
        ours, theirs = ours.play(move), theirs.play(move)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("othello", {}),
        ("loa", {}),
        *[("loa", {"rules": rules, "variant": "6x6"}) for rules in LOA_RULES],
    ],
)
def test_random_games_follow_the_referees_rules(game, options):
    chance = random.Random(1)
    for _ in range(6):
        start = Position(game, **options)
        assert_same_game(start, lambda it: chance.choice(it.legal_moves()))


@pytest.mark.parametrize("rules", LOA_RULES)
def test_so_do_repetitions_blocked_sides_and_double_connections(rules):
    shuffle = ["b1-b3", "a2-c2", "b3-b1", "c2-a2"]
    end = assert_same_game(
        Position("loa", rules=rules), lambda it: shuffle[len(it.moves) % 4]
    )
    assert end.result == "draw"
    for text, move in [
        ("bw4wb/ww4ww/8/8/8/8/8/3w4 w", "d1-d2"),
        ("8/8/8/8/6ww/8/3b4/1b1w4 b", "b1xd1"),
    ]:
        ours = Position("loa", text, rules=rules)
        theirs = plain.Position("loa", text, rules=rules)
        ours, theirs = ours.play(move), theirs.play(move)
        assert (ours.result, ours.legal_moves()) == (
            theirs.result,
            theirs.legal_moves(),
        )


@pytest.mark.parametrize(
    ("game", "moves"), [("othello", "f5d6c3"), ("loa", "b1-b3 h2-f2 c1xa3")]
)
def test_its_board_is_the_one_that_features_see(game, moves):
    ours = Position(game, moves=moves)
    theirs = plain.position_of(turn(ours))
    assert theirs.seconds == 0.25
    facts = [
        (
            (board.size, board.mover, str(board), board.square("b1"), board[-1, 9]),
            [(square, board[square]) for square in board.squares()],
            [(board.pieces(side), board.legal_moves(side)) for side in (0, 1)],
        )
        for board in (ours.board, theirs.board)
    ]
    assert facts[0] == facts[1]


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("game", ["capture", "fruit"])
def test_a_maps_steps_lead_where_the_referees_do(game, seed):
    position, chance = Position(game, seed=seed), random.Random(seed)
    for _ in range(8):
        seat = position.to_move[0]
        board = plain.position_of(turn(position)).board
        move = chance.choice(position.legal_moves())
        position = position.play(move + "P" if game == "fruit" else move)
        while seat not in position.to_move:
            position = position.play("Stop")
        later = plain.position_of(turn(position, seat)).board
        assert later.me == board.after(board.me, move)
        assert board.distance(board.me, later.me) == (later.me != board.me)
    if game == "capture":
        assert board.is_home(board.me) and len(board.food) == len(board.own_food) > 0
        assert set(board.food) <= board.floor


def test_a_ghost_is_an_opponent_in_sight_at_its_home_that_is_not_scared():
    seen = turn(Position("capture", seed=1), 0)["observation"]
    seen = {**seen, "pos": [[1, 1], [2, 1], [3, 1], [4, 1]]}
    assert plain.Maze(seen).ghosts == [(2, 1), (4, 1)]
    assert plain.Maze({**seen, "scared": [0, 3, 0, 0]}).ghosts == [(4, 1)]
    assert plain.Maze({**seen, "pacman": [False] * 3 + [True]}).ghosts == [(2, 1)]
    assert plain.Maze({**seen, "pos": [[1, 1], None, [3, 1], None]}).ghosts == []
