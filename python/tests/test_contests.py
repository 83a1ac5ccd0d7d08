"""Matches, with functions among their players, and tournaments."""

import threading
from pathlib import Path

import pytest
import tetrarch
from tetrarch import InputError, match


def first(position):
    return position.legal_moves()[0]


def test_a_match_is_the_commands_match(command):
    expected = command(
        "match", "othello", "greedy", "random", "--games=40", "--seed=5"
    )[-1]
    result = match("othello", "greedy", "random", games=40, seed=5)
    for key in ("games", "wins", "draws", "losses", "score", "elo", "elo_error"):
        assert getattr(result, key) == expected[key]
    for key in ("los", "effective_games", "stronger", "verdict", "stopped"):
        assert getattr(result, key) == expected[key]
    assert match("othello", "best", "random", games=999, depth=1, sprt=(0, 50)).passed


def test_functions_that_never_vary_get_no_verdict_from_one_opening():
    def last(position):
        return position.legal_moves()[-1]

    result = match("othello", first, last, games=1000, openings="f5", sprt=(0, 50))
    assert (result.games, result.passed, result.stronger) == (22, None, None)
    assert "repeat their games" in result.stopped


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_a_function_plays_any_game_on_the_callers_thread(game):
    seen = set()

    def player(position):
        seen.add((type(position), threading.get_ident()))
        return first(position)

    result = match(game, player, "best", games=2, nodes=30, jobs=2)
    assert (result.losses, result.faults) == (2, [])
    kind = tetrarch.View if game == "capture" else tetrarch.Position
    assert seen == {(kind, threading.get_ident())}


@pytest.mark.parametrize("game", ["othello", "fruit"])
def test_a_function_may_search_and_has_its_own_seat(game):
    result = match(game, lambda it: it.search(nodes=300).move, "random", games=4)
    assert result.wins == 4


def test_an_illegal_move_forfeits():
    result = match("othello", lambda _: "z9", first, games=2)
    (fault,) = result.faults
    assert (fault.player, fault.reason, fault.games) == ("a", "illegal", 2)
    assert "z9" in fault.detail


def test_an_exception_is_raised_and_stores_no_loss():
    with pytest.raises(ZeroDivisionError):
        match("othello", lambda _: 1 / 0, "random", database="a.db", jobs=2)
    assert tetrarch.standings("a.db") == []
    with pytest.raises(TypeError, match="returned None"):
        match("othello", lambda _: None, "random")


def test_a_database_resumes_players_but_never_a_function():
    for player, played in [("greedy", [4, 0]), (first, [4, 4])]:
        runs = [
            match("othello", player, "random", games=4, database="a.db") for _ in played
        ]
        assert [run.played_now for run in runs] == played
    games = {line.name: line.games for line in tetrarch.standings("a.db")}
    assert (games["greedy"], games["first"], games["random"]) == (4, 4, 12)


def test_a_contests_bot_is_hosted_by_the_package(command):
    command("new-bot", "fruit", "--language=contest", "--output=bot")
    Path("bot/json.py").write_text("raise SystemExit")
    assert match("fruit", Path("bot/mybot.js"), "random", games=2, maps=4).faults == []


def test_a_tournament_and_its_standings():
    players = "".join(f"[[players]]\nspec = '{spec}'\n" for spec in ("random", "best"))
    Path("t.toml").write_text(f"game = 'loa'\ndepth = 1\nseed = 0\n{players}")
    result = tetrarch.tournament("t.toml", jobs=1)
    assert [(line.name, line.points) for line in result.standings] == [
        ("best", 2),
        ("random", 0),
    ]
    assert tetrarch.standings("t.db") == result.standings
    assert tetrarch.tournament(Path("t.toml")).played_now == 0
    Path("t.toml").write_text("gane = 'loa'")
    with pytest.raises(InputError, match="^t.toml: line 1: .*did you mean game"):
        tetrarch.tournament("t.toml")
