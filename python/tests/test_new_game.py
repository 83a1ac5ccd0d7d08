"""The package as it is, on a module whose only game is Oshi-Zumo."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import tetrarch

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
PROGRAM = """
import pickle
from pettingzoo.test import api_test, parallel_api_test
import tetrarch, tetrarch.envs

assert tetrarch.GAMES == ("oshi-zumo",)
api_test(tetrarch.envs.env("oshi-zumo"), num_cycles=50)
parallel_api_test(tetrarch.envs.parallel_env("oshi-zumo"), num_cycles=50)
position = tetrarch.Position("oshi-zumo", map="4", moves="13 21")
assert pickle.loads(pickle.dumps(position)) == position
assert position.play("10").result == "left"
print(tetrarch.match("oshi-zumo", "best", "random", games=6).games)
"""


def test_a_new_game_has_environments_positions_and_matches():
    package = Path(tetrarch.__file__).parent
    shutil.copytree(package, "tetrarch", ignore=shutil.ignore_patterns("_native*"))
    built = (TARGET / "debug/examples").glob("liboshi_zumo_native.*")
    shutil.copy(next(it for it in built if it.suffix != ".d"), "tetrarch/_native.so")
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.split()[-1] == "6"
