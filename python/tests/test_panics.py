"""A panic in the native module is an ordinary exception.

The package keeps users from reading records on another thread than their own. Without that guard
the native module really panics.
"""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from tetrarch import Position, _native, match


@pytest.fixture
def panic():
    Path("games.txt").write_text("f5d6\n")
    game, opened = _native.Game("othello", None, None, None), []
    with ThreadPoolExecutor(1) as thread:
        thread.submit(
            lambda: opened.append(_native.Records(game, "games.txt", None))
        ).result()
        yield lambda: next(opened[0])
        thread.submit(opened.clear).result()


def test_a_panic_is_a_runtime_error_that_can_cross_processes(panic):
    with pytest.raises(RuntimeError, match="unsendable") as raised:
        panic()
    assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args
    assert Position("othello").search(depth=2).move


def test_a_panic_in_a_match_ends_its_jobs_and_spoils_no_later_match(panic):
    with pytest.raises(RuntimeError, match="unsendable"):
        match("othello", lambda _: panic(), "random", jobs=4, database="a.db")
    assert match("othello", "greedy", "random", games=4, database="a.db").games == 4
