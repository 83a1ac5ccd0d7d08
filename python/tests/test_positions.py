"""Positions, searches and solvers."""

import os
import pickle
import random
import signal
import threading
from xml.etree import ElementTree

import pytest
import tetrarch
from tetrarch import InputError, Position

ENDGAME = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X"


def leaves(position, depth):
    moves = position.legal_moves()
    return (
        len(moves)
        if depth == 1
        else sum(leaves(position.play(m), depth - 1) for m in moves)
    )


@pytest.mark.parametrize(("game", "depth"), [("othello", 5), ("loa", 2)])
def test_moves_count_as_the_command_counts_them(command, game, depth):
    assert (
        leaves(Position(game), depth)
        == command("perft", game, f"--depth={depth}")[0]["nodes"]
    )


def test_a_position_never_changes_and_knows_its_past():
    start = Position("Othello")
    after = start.play("f5", "D6")
    assert (start.moves, after.moves, str(after.start)) == (
        [],
        ["f5", "d6"],
        str(start),
    )
    assert str(Position("othello", str(after))) == str(
        Position("othello", moves="f5d6")
    )
    assert Position("othello", moves="d3c3b3b2f5a3a1c1").legal_moves() == ["pass"]
    end = Position("othello", moves="e6f4e3f6g5d6e7f5c5")
    assert (end.is_over, end.result, end.score, end.legal_moves()) == (
        True,
        "black",
        64,
        [],
    )


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_every_game_plays_to_its_end_and_draws_itself(game):
    position, chance = Position(game, seed=3), random.Random(1)
    while not position.is_over:
        turn = [chance.choice(position.legal_moves(seat)) for seat in position.to_move]
        position = position.play("".join(turn))
    assert position.result in (*position.sides, "draw")
    assert Position(game, moves=position.moves, seed=3) == position
    half = position.start.play(*position.moves[:9])
    copy = pickle.loads(pickle.dumps(half))
    assert len({copy, half, position}) == 2 and copy.observation() == half.observation()
    assert len(ElementTree.fromstring(position._repr_svg_())) > 20


def test_a_seat_of_capture_sees_only_its_own_view():
    position = Position("capture", map="RANDOM7", moves=["Stop"] * 5)
    (seat,) = position.to_move
    hidden = [place is None for place in position.observation()["pos"]]
    assert hidden == [(agent - seat) % 2 == 1 for agent in range(4)]
    with pytest.raises(InputError, match="not to move"):
        position.observation((seat + 1) % 4)


def test_search_and_evaluation_agree_with_the_command(command):
    place = ["loa", "--moves=b1b3"]
    (expected,) = command("best", *place, "--depth=4", "--threads=1", "--hash=16")
    choice = Position("loa", moves="b1b3").search(depth=4)
    assert [choice.move, choice.score, choice.pv, choice.nodes] == [
        expected[key] for key in ("move", "score", "pv", "nodes")
    ]
    (expected,) = command("eval", *place, "--player=classic")
    evaluation = Position("loa", moves="b1b3").evaluate("classic")
    assert {name: vars(it) for name, it in evaluation.features.items()} == expected[
        "features"
    ]
    assert evaluation.score == pytest.approx(expected["score"])


@pytest.mark.parametrize("player", ["best", "attacker", "baseline"])
def test_a_team_is_asked_in_the_middle_of_a_game(player):
    position = Position("capture")
    for _ in range(8):
        position = position.play(position.legal_moves()[0])
    assert position.search(player, nodes=50).move in position.legal_moves()


def test_solvers(command):
    choice = Position("othello", ENDGAME).solve()
    assert (choice.move, choice.score, choice.exact) == ("g8", 18, True)
    assert (choice.certainty, choice.confidence) == ("exact", None)
    guess = Position("othello").solve(nodes=1000)
    assert (guess.exact, guess.certainty) == (False, "heuristic")
    any_win = Position("loa", variant="5x5").solve(outcome_only=True)
    assert (any_win.certainty, any_win.score > 9000) == ("proved", True)
    position = Position("fruit", map=1)
    while not position.is_over:
        turn = [position.search(nodes=500, seat=seat).move for seat in position.to_move]
        position = position.play("".join(turn))
    position = position.start.play(*position.moves[:-4])
    (expected,) = command("solve", "fruit", "--position", str(position))
    choice = position.solve()
    assert (choice.exact, choice.score) == (True, expected["value"])
    assert choice.certainty == "exact"
    assert choice.notes["strategy"] == expected["strategy"]


@pytest.mark.parametrize(
    "endless",
    [
        lambda: Position("loa").search(time="1h"),
        lambda: Position("othello").solve(threads=2),
        lambda: tetrarch.match("loa", "best", "best", time="1h"),
    ],
)
def test_other_threads_run_and_ctrl_c_ends_the_work(endless):
    # A run in a shell's background begins with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer is Python's, and so could not fire under the interpreter's lock.
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Position("otello"), "did you mean othello"),
        (lambda: Position("othello", "X"), "64"),
        (lambda: Position("othello").play("a1"), "'a1' is illegal"),
        (lambda: Position("othello", map=1), "does not apply"),
        (lambda: Position("fruit").play("E"), "a letter for each side"),
        (lambda: Position("fruit").play("EQ"), "'Q' is no action"),
        (lambda: Position("capture", map="nowhere.lay"), "nowhere.lay"),
        (lambda: Position("capture").solve(), "no solver"),
        (lambda: Position("loa").search(depth=1, time=1), "only one of"),
        (lambda: Position("loa").search(time=float("nan")), "time"),
        (lambda: Position("loa").search(threads=0), "threads"),
        (lambda: Position("loa").search("clasic"), "did you mean classic"),
        (lambda: Position("loa").evaluate("random"), "no evaluation"),
        (lambda: Position("othello", moves="e6f4e3f6g5d6e7f5c5").search(), "over"),
    ],
)
def test_mistakes_name_their_cause(mistake, cause):
    with pytest.raises(InputError, match=cause):
        mistake()
