#!/usr/bin/env python3
"""Checks that a team makes the same moves under Tetrarch as under its own referee.

It plays Red against the referee's baseline team there. Here it plays a replay of that opponent, with
the same sonar readings. In both, its random numbers are seeded before every move. A team that
watches the clock may still differ. Neither the team nor the referee is part of this project.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# It runs under Python 2 too, and writes a line for each move: moves left, agent, sonar and action.
WRAPPER = """import importlib, json, os, random, sys
sys.path.append(os.getcwd())
known = dict((it[0], it) for it in map(json.loads, open("there"))) if os.path.exists("replay") else {{}}
def seed(number):
    random.seed(number)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(number)
def wrap(agent, index):
    register, act = agent.{register}, agent.{act}
    def set_up(state):
        seed(index)
        register(state)
    def move(state):
        left = state.data.timeleft
        if known:
            assert known[left][1] == index, "the other side starts"
            state.{sonar} = known[left][2][:]
        sonar = state.{sonar}[:]
        seed(left)
        action = str(known[left][3]) if known and index % 2 else act(state)
        with open("here" if known else "there", "a") as log:
            log.write(json.dumps([left, index, sonar, action]) + "\\n")
        return action
    agent.{register}, agent.{act} = set_up, move
    return agent
def {create}(first, second, is_red):
    seed(0)
    team = importlib.import_module("{team}" if is_red else "{baseline}")
    return list(map(wrap, team.{create}(first, second, is_red), (first, second)))
"""
HOOKS = ("create", "register", "act", "sonar")
CAMEL_CASE = ("createTeam", "registerInitialState", "getAction", "agentDistances")
SNAKE_CASE = ("create_team", "register_initial_state", "get_action", "agent_distances")
# Some referees use importlib.util without importing it.
REFERENCE = """import runpy, sys
if sys.version_info[0] >= 3: import importlib.util
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name='__main__')"""
# One of so many games will have the same starter as the reference's.
SEEDS = 20


def play_there(options: argparse.Namespace, folder: Path) -> None:
    referee = options.referee / "capture.py"
    flags = [
        "-q",
        "-r",
        str(folder / "wrapper.py"),
        "-b",
        str(folder / "wrapper.py"),
        "-l",
        "sameCapture",
        "-i",
        str(options.moves),
    ]
    flags += ["--delay-step=0"] * ("--delay-step" in referee.read_text())
    path = os.pathsep.join(map(str, (options.referee, options.referee.parent)))
    environment = {**os.environ, "PYTHONHASHSEED": "0", "PYTHONPATH": path}
    command = [options.python, "-B", "-c", REFERENCE, referee, *flags]
    subprocess.run(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True
    )


def play_here(options: argparse.Namespace, folder: Path) -> None:
    (folder / "replay").touch()
    team = f"{folder / 'wrapper.py'}:python={options.python},clocks=off"
    flags = [
        f"--map={options.maze}",
        f"--rules={options.rules}",
        f"--move-limit={options.moves}",
    ]
    for seed in range(SEEDS):
        command = [
            options.tetrarch,
            "match",
            "capture",
            team,
            team,
            "--games=1",
            f"--seed={seed}",
        ]
        subprocess.run([*command, *flags], capture_output=True, check=False)
        if (folder / "here").exists():
            return
    sys.exit(
        "the team made no move under Tetrarch; see what `tetrarch match` says of it"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("team", type=Path, help="the team's file")
    add(
        "referee",
        type=lambda text: Path(text).resolve(),
        help="the folder of its capture.py",
    )
    add("maze", type=Path, help="a .lay file")
    add("--python", default="python3", help="the interpreter for both")
    add("--rules", default="maintained", help="those of its referee")
    add("--moves", type=int, default=1200)
    add("--tetrarch", type=Path, default=ROOT / "target/release/tetrarch")
    options = parser.parse_args()
    hooks = (
        SNAKE_CASE if b"def create_team" in options.team.read_bytes() else CAMEL_CASE
    )
    baseline = next(options.referee.glob("baseline*eam.py")).stem
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "team"
        shutil.copytree(options.team.parent, folder, symlinks=True)
        shutil.copy(options.maze, folder / "sameCapture.lay")
        wrapper = WRAPPER.format(
            team=options.team.stem, baseline=baseline, **dict(zip(HOOKS, hooks))
        )
        (folder / "wrapper.py").write_text(wrapper)
        play_there(options, folder)
        play_here(options, folder)
        there, here = (
            [json.loads(line) for line in (folder / name).read_text().splitlines()]
            for name in ("there", "here")
        )
    for number, (theirs, ours) in enumerate(zip([*there, None], [*here, None]), 1):
        if theirs != ours:
            sys.exit(f"move {number} differs: {theirs} there, and {ours} here")
    print(
        f"the same {len(here)} moves, {sum(it[1] % 2 == 0 for it in here)} of them the team's"
    )


if __name__ == "__main__":
    main()
