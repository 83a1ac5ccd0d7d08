"""Python functions as features of `classic`."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
import tetrarch
from tetrarch import InputError, Position

ROOT = Path(__file__).parents[2]
EXAMPLE = f"classic:features={ROOT / 'python/examples/loa_features.py'}"
BINARY = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/tetrarch"
EDGES = '''
from math import hypot

def _is_edge(board, square):
    return min(square) == 0 or max(square) == board.size - 1

def edges(board, side):
    """Its pieces on an edge."""
    return sum(_is_edge(board, square) for square in board.pieces(side))
'''
MINE = "classic:features=mine.py"


def write(source, name="mine.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source)


def run(*words, program=(sys.executable, "-m", "tetrarch"), **variables):
    environment = os.environ | variables
    return subprocess.run(
        [*program, *words], capture_output=True, text=True, env=environment, check=False
    )


def random_game(game, seed, **options):
    position, chance = Position(game, **options), random.Random(seed)
    while not position.is_over:
        yield position
        position = position.play(chance.choice(position.legal_moves()))


@pytest.mark.parametrize("variant", ["8x8", "6x6"])
def test_the_example_has_the_built_in_values_and_moves(variant):
    for position in list(random_game("loa", 1, variant=variant))[:90:6]:
        ours, theirs = position.evaluate("classic"), position.evaluate(EXAMPLE)
        assert list(ours.features) == list(theirs.features)
        for name, feature in ours.features.items():
            other = theirs.features[name]
            assert (feature.mover, feature.opponent) == (other.mover, other.opponent)
            assert feature.share == other.share
        ours, theirs = (position.search(it, nodes=300) for it in ["classic", EXAMPLE])
        assert (ours.pv, ours.score, ours.nodes) == (
            theirs.pv,
            theirs.score,
            theirs.nodes,
        )


@pytest.mark.parametrize(
    ("game", "moves"), [("loa", "b1-b3"), ("othello", "f5f6e6f4g5h4")]
)
def test_a_feature_stands_beside_the_built_in_ones_or_alone(game, moves):
    write(EDGES)
    position = Position(game, moves=moves)
    usual = position.evaluate("classic")
    both = position.evaluate(MINE)
    assert list(both.features) == [*usual.features, "edges"]
    edges = both.features["edges"]
    assert edges.weight == 1 and abs(edges.share) == 1
    assert both.score == pytest.approx(usual.score + edges.share)
    assert position.evaluate(f"{MINE},only=features,edges=-3").score == -3 * edges.share
    assert position.evaluate(f"{MINE},edges=0").score == usual.score


def test_the_lab_treats_it_like_any_other(command):
    write(EDGES, "code/mine.py")
    player = ["--player", "classic:features=code/mine.py", "--nodes=20", "--jobs=2"]
    [tuned] = command(
        "tune", "othello", *player, "--parameters=edges,mobility", "--games=40"
    )
    assert tuned["method"] == "fit" and tuned["parameters"]["edges"]["start"] == 1
    weight = Position("othello").evaluate(tuned["player"]).features["edges"].weight
    assert weight == tuned["parameters"]["edges"]["tuned"] != 1
    [ablated] = command("ablate", "othello", *player, "--games=4")
    assert "edges" in [variant["parameter"] for variant in ablated["variants"]]

    [printed] = command("weights", "othello", *player[:2])
    assert "Its pieces on an edge." in printed["toml"]
    write('features = "mine.py"\nedges = 2', "code/w.toml")
    loaded = Position("othello").evaluate("classic:weights=code/w.toml")
    assert loaded.features["edges"].weight == 2


def test_a_changed_file_or_helper_is_a_new_player_to_a_database():
    def played_now():
        options = {"games": 2, "depth": 1, "database": "games.db"}
        return tetrarch.match("othello", MINE, "greedy", **options).played_now

    source = (
        "import sizes\ndef size(board, side): return sizes.K * len(board.pieces(side))"
    )
    write(source)
    write("K = 1", "sizes.py")
    assert [played_now(), played_now()] == [2, 0]
    write("K = 2", "sizes.py")
    assert played_now() == 2
    write(source + " + 1")
    assert played_now() == 2
    write(source)
    assert played_now() == 0


def test_a_tournament_lists_it_from_another_folder():
    write(EDGES, "cup/mine.py")
    players = f"[[players]]\nspec = '{MINE}'\n[[players]]\nspec = 'random'"
    write(f"game = 'othello'\ndepth = 1\n{players}", "cup/t.toml")
    result = tetrarch.tournament("cup/t.toml", jobs=1)
    assert result.games > 0 and not any(line.faults for line in result.standings)


START = str(Position("othello"))
FAULTS = [
    ("return 1 / 0", "raised ZeroDivisionError: division by zero", "line 2, in odd"),
    ("raise SystemExit", "raised SystemExit", "line 2, in odd"),
    ("return float('nan')", "returned nan, which is no finite", "line 1, in odd"),
    ("pass", "returned None", "line 1, in odd"),
    ("while True: side += 1", "did not return within 200ms", "line 2, in odd"),
]


@pytest.mark.parametrize(("body", "cause", "frame"), FAULTS)
def test_a_feature_that_fails_gets_its_name_traceback_and_position(body, cause, frame):
    write(f"def odd(board, side):\n    {body}")
    player = f"{MINE},timeout=200ms" if "200ms" in cause else MINE
    expected = [
        f"mine.py: the feature odd {cause}",
        "Traceback",
        frame,
        "in the position '---",
    ]
    with pytest.raises(InputError) as evaluating:
        Position("othello").evaluate(player)
    assert START in str(evaluating.value)
    with pytest.raises(InputError) as matching:
        tetrarch.match("othello", player, "random", depth=1, jobs=2)
    done = run("match", "othello", player, "random", "--depth=1", "--jobs=2")
    assert (done.returncode, done.stdout, done.stderr.count("error:")) == (2, "", 1)
    for text in str(evaluating.value), str(matching.value), done.stderr:
        assert all(part in text for part in expected), text


@pytest.mark.parametrize(
    "body", ["__import__('time').sleep(1e6)", "sum(__import__('itertools').repeat(0))"]
)
def test_a_command_ends_even_if_the_feature_cannot_be_interrupted(body):
    write(f"def odd(board, side):\n    {body}")
    done = run("eval", "othello", "--player", f"{MINE},timeout=100ms")
    assert done.returncode == 2 and "odd did not return" in done.stderr
    assert START in done.stderr


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def f(board, side)\n  pass", "SyntaxError(.|\n)*line 1"),
        ("import no_such_module", "ModuleNotFoundError(.|\n)*line 1"),
        ("x = 1", "defines no feature"),
        ("def helper(a): pass", r"helper must take \(board, side\)"),
        ("def depth(board, side): pass", "depth is the name of an option"),
        (EDGES + "WEIGHTS = {'edge': 1}", "'edge', which is no feature"),
        (EDGES + "WEIGHTS = {'edges': 1e99}", "must be a number"),
    ],
)
def test_a_bad_file_is_refused(source, cause):
    write(source)
    with pytest.raises(InputError, match=f"mine.py: .*{cause}"):
        Position("loa").evaluate(MINE)


@pytest.mark.skipif(not BINARY.exists(), reason="the binary has not been built")
def test_the_binary_hands_over_to_the_package_and_prints_stay_apart():
    write(EDGES + "print('loaded')")
    write("raise SystemExit('a module of the same name')", "tetrarch.py")
    words = ["--json", "eval", "loa", "--player", MINE]
    done = run(*words, program=[BINARY], TETRARCH_PYTHON=sys.executable)
    assert done.stderr == "loaded\n"
    assert json.loads(done.stdout)["features"]["edges"]["mover"] == 12


def minimax(position, depth, evaluate):
    if depth == 0:
        return evaluate(position)
    children = map(position.play, position.legal_moves())
    return max(-minimax(child, depth - 1, evaluate) for child in children)


@pytest.mark.parametrize(("game", "depth"), [("othello", 3), ("loa", 2)])
def test_a_search_with_an_evaluation_function_equals_minimax(game, depth):
    def spread(position):
        own = position.board.pieces(position.to_move[0])
        return sum(x * x + 3 * y for x, y in own) - len(position.legal_moves())

    position = list(random_game(game, 2))[6]
    choice = position.search(evaluate=spread, depth=depth)
    assert choice.score == minimax(position, depth, spread) and not choice.ranking
    ranked = position.search(evaluate=spread, depth=depth, all_moves=True)
    assert ranked.score == choice.score and ranked.move == ranked.ranking[0].move
    assert {it.move: it.score for it in ranked.ranking} == {
        move: -minimax(position.play(move), depth - 1, spread)
        for move in position.legal_moves()
    }


def test_any_built_in_player_ranks_and_mistakes_are_named():
    position = Position("othello", moves="f5d6")
    ranking = position.search(depth=4, all_moves=True).ranking
    assert sorted(it.move for it in ranking) == sorted(position.legal_moves())
    scores = [it.score for it in ranking]
    assert scores == sorted(scores, reverse=True) and scores[0] > scores[-1]
    with pytest.raises(ZeroDivisionError):
        position.search(evaluate=lambda _: 1 / 0, depth=2)
    with pytest.raises(InputError, match="returned 'a'"):
        position.search(evaluate=lambda _: "a", depth=2)
    with pytest.raises(InputError, match="fruit has no alpha-beta"):
        Position("fruit").search(all_moves=True)
