#!/usr/bin/env python3
"""Measures Tetrarch's Capture the Flag beside the contest's referee and teams. Unix only.

They are not part of this project: check them out elsewhere, and give their paths.
"""

from __future__ import annotations

import argparse
import json
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RANDOM_TEAM = """from captureAgents import CaptureAgent
import random
class Drunk(CaptureAgent):
    def chooseAction(self, gameState):
        return random.choice(gameState.getLegalActions(self.index))
def createTeam(firstIndex, secondIndex, isRed):
    return [Drunk(firstIndex), Drunk(secondIndex)]
"""
# It uses importlib.util without importing it, which later versions of Python do not forgive.
REFERENCE = (
    "import importlib.util, runpy; runpy.run_path('capture.py', run_name='__main__')"
)
# Both referees play on this one maze, so each works out its distances once if it can.
MAZE = "RANDOM23"


def run(command: list[str], folder: Path | None = None) -> tuple[str, float]:
    """What a command prints, and the CPU time of the processes that it has waited for."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed")
    return (
        done.stdout,
        after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
    )


def match(options: argparse.Namespace, *words: str) -> tuple[dict[str, Any], float]:
    output, cpu = run([str(options.tetrarch), "match", "capture", "--json", *words])
    return json.loads(output), cpu


def reference_rate(options: argparse.Namespace, team: Path, games: int) -> float:
    flags = [
        "-q",
        "--delay-step=0",
        f"-n{games}",
        f"-l{MAZE}",
        f"-r{team}",
        f"-b{team}",
    ]
    return games / run([options.python, "-c", REFERENCE, *flags], options.referee)[1]


def compare(what: str, ours: float, theirs: float) -> None:
    print(
        f"{what}: {ours:,.2f} games/s against {theirs:.2f}, {ours / theirs:,.1f} times as many"
    )


def speed(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        team = Path(folder) / "randomTeam.py"
        team.write_text(RANDOM_TEAM)
        theirs = reference_rate(options, team, 10)
    result, cpu = match(options, "random", "random", "--jobs=1", "--games=50000")
    compare(
        "random teams, with a new maze for each pair", result["games"] / cpu, theirs
    )

    team = options.referee / "baselineTeam.py"
    hosted = f"{team}:python={options.python}"
    result, cpu = match(
        options, hosted, hosted, "--jobs=1", "--games=20", f"--map={MAZE}"
    )
    compare(
        "its baseline team", result["games"] / cpu, reference_rate(options, team, 20)
    )


def strength(options: argparse.Namespace) -> None:
    for team in options.team:
        flags = [f"--games={options.games}", f"--seed={options.seed}"]
        result, _ = match(
            options, "best:time=20ms", f"{team}:python={options.python}", *flags
        )
        score = "{score:.1%}: {wins} won, {draws} drawn, {losses} lost".format(**result)
        cpu = "CPU {a:.0f} s against {b:.0f} s".format(**result["cpu_seconds"])
        print(f"{team}: {score}; {cpu}; faults {result['faults']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tetrarch", type=Path, default=ROOT / "target/release/tetrarch")
    add(
        "--python",
        default="python3",
        help="an interpreter with the modules that the peers need",
    )
    add(
        "--referee",
        type=lambda text: Path(text).resolve(),
        help="the folder of RMIT's capture.py",
    )
    add("--team", action="append", default=[], help="a team's file, for best to play")
    add("--games", type=int, default=40)
    add("--seed", type=int, default=2026)
    options = parser.parse_args()
    if options.referee:
        speed(options)
    strength(options)


if __name__ == "__main__":
    main()
