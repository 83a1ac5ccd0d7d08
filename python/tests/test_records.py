"""Reading and writing games."""

import dataclasses
import pickle
from pathlib import Path

import pytest
import tetrarch
from tetrarch import (
    Annotation,
    InputError,
    Position,
    Record,
    Variation,
    read_records,
    write_records,
)

WIPE_OUT = "e6f4e3f6g5d6e7f5c5"


@pytest.mark.parametrize("name", ["a.pgn", "a.sgf", "a.ggf"])
def test_what_is_written_is_read_back(name):
    stopped = Position("othello", moves="f5d6")
    games = [
        Record(
            Position("othello", moves=WIPE_OUT), ("one", "other"), date="2001-02-03"
        ),
        Record(stopped, ("x", "y"), result="white", reason="resigned", id=2),
    ]
    write_records(name, games)
    for read, written in zip(read_records("othello", name), games, strict=True):
        assert read.position.moves == written.position.moves
        assert dataclasses.replace(read, position=written.position) == written


def test_comments_survive_and_losses_are_told():
    Path("a.pgn").write_text(
        '[Black "one"]\n[White "other"]\n\n1. f5 {a fine move} d6 *\n'
    )
    (record,) = read_records("othello", "a.pgn")
    assert write_records("b.sgf", [dataclasses.replace(record, event="cup")]) == {}
    assert all(
        text in Path("b.sgf").read_text() for text in ("a fine move", "cup", "other")
    )
    assert "comments" in write_records("b.txt", [record])


def test_a_tree_is_read_and_survives_a_pickle_and_an_edit():
    Path("a.pgn").write_text(
        '[BlackElo "1810"]\n[Board "3"]\n\n1. f5! d6 (1... f6 {or this} 2. e6 (2. c4)) *\n'
    )
    (record,) = read_records("othello", "a.pgn")
    deeper = Annotation(variations=(Variation(("c4",)),))
    line = Variation(("f6", "e6"), {1: Annotation("or this"), 2: deeper})
    tree = {1: Annotation(marks=(1,)), 2: Annotation(variations=(line,))}
    assert (record.annotations, record.ratings) == (tree, ("1810", ""))
    for name in ["b.pgn", "b.sgf"]:
        assert write_records(name, [pickle.loads(pickle.dumps(record))]) == {}
        (again,) = read_records("othello", name)
        assert (again.annotations, again.ratings) == (tree, record.ratings)
        assert "Board" in Path(name).read_text()

    other = dataclasses.replace(record, position=Position("othello", moves="f5f4"))
    write_records("c.pgn", [other])
    assert "1. f5! f4 *" in Path("c.pgn").read_text()
    illegal = {1: Annotation(variations=(Variation(("a1",)),))}
    with pytest.raises(InputError, match="game 1.*'a1' is illegal"):
        write_records("c.pgn", [dataclasses.replace(record, annotations=illegal)])


def test_a_damaged_game_loses_no_other_and_a_failed_write_no_file():
    Path("games").write_text(f"f5d6\nf5a1\n{WIPE_OUT}\n")
    read = []
    with pytest.raises(InputError, match="games: .*game 2.*'a1' is illegal"):
        read.extend(record.result for record in read_records("othello", "games"))
    assert read == [None, "black"]
    with pytest.raises(InputError, match="game 1: a result is one of"):
        write_records(
            "games", [Record(Position("othello"), result="red")], format="pgn"
        )
    assert Path("games").read_text().startswith("f5d6")
    with pytest.raises(InputError, match="nowhere"):
        read_records("othello", "nowhere")


@pytest.mark.parametrize("game", tetrarch.GAMES)
def test_a_databases_games_are_read_and_saved(command, game):
    tetrarch.match(game, "random", "best", games=2, nodes=20, database="a.db")
    records = list(read_records(game, "a.db"))
    assert {record.players for record in records} == {
        ("random", "best"),
        ("best", "random"),
    }
    assert [record.result for record in records] == [
        it.position.result for it in records
    ]
    name = "a.pgn" if game in ("othello", "loa") else "a.jsonl"
    write_records(name, records[:1])
    (again,) = read_records(game, name)
    assert (again.position.moves, again.result) == (
        records[0].position.moves,
        records[0].result,
    )
    assert command("replay", game, name)
    assert pickle.loads(pickle.dumps([again, *records])) == [again, *records]


def test_writing_keeps_a_files_mode_and_link_and_others_files():
    games = [Position("othello", moves=WIPE_OUT)]
    for name in ["real", "a.pgn.partial", "b.jou"]:
        Path(name).write_text("mine")
    Path("real").chmod(0o600)
    Path("a.pgn").symlink_to("real")
    write_records("a.pgn", games)
    write_records("a.pgn", read_records("othello", "a.pgn"))
    assert Path("a.pgn").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600
    assert len(list(read_records("othello", "real"))) == 1

    with pytest.raises(InputError, match="b.jou: already exists"):
        write_records("b.wtb", games)
    for _ in range(2):
        write_records("c.wtb", games)
    assert Path("a.pgn.partial").read_text() == Path("b.jou").read_text() == "mine"
    assert not list(Path().glob(".tetrarch-*"))
