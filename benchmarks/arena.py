#!/usr/bin/env python3
"""The arena's own costs: random games beside OpenSpiel, a guest's move, and memory.

Run it with an interpreter that has OpenSpiel (PyPI `open_spiel`), on a quiet Linux machine.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import random
import shlex
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

REPEATS = 3


class Cost(NamedTuple):
    seconds: float
    #: That of Tetrarch's own process, without its guests.
    cpu_seconds: float
    peak_megabytes: float


def run_match(tetrarch: Path, *arguments: str) -> Cost:
    """Plays a match with one job, which must have no faults."""
    command = [str(tetrarch), "match", "othello", "--jobs=1", "--json", *arguments]
    started, ticks, peak = time.perf_counter(), 0, 0
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as match:
        # A child's resource usage would count the memory of this process, and its guests' time.
        while match.poll() is None:
            for line in Path(f"/proc/{match.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1])
            stat = Path(f"/proc/{match.pid}/stat").read_text().rsplit(")", 1)[1].split()
            ticks = int(stat[11]) + int(stat[12])
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        result = json.loads(match.communicate()[0])
    if any(result["faults"].values()):
        raise SystemExit(f"a player failed: {result['fault_reasons']}")
    return Cost(seconds, ticks / os.sysconf("SC_CLK_TCK"), peak / 1024)


def open_spiel_rate(games: int) -> float:
    game = importlib.import_module("pyspiel").load_game("othello")
    started = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
    return games / (time.perf_counter() - started)


def compare_random_games(tetrarch: Path) -> None:
    games, ours, theirs = 1_000_000, 0.0, 0.0
    for _ in range(REPEATS):
        # From the standard start, as OpenSpiel's games are.
        cost = run_match(
            tetrarch, "random", "random", f"--games={games}", "--openings=none"
        )
        ours, theirs = (
            max(ours, games / cost.seconds),
            max(theirs, open_spiel_rate(10_000)),
        )
    print(
        f"random games a second: {ours:,.0f}, OpenSpiel {theirs:,.0f}: {ours / theirs:.1f} times"
    )


def time_guest_moves(tetrarch: Path) -> None:
    games, moves_each = 400, 30
    for head in ["ugi,depth=1", "nboard,depth=1", "gtp,time=1s", "json,depth=1"]:
        protocol = head.split(",")[0]
        engine = [
            str(tetrarch),
            "engine",
            "othello",
            "--player=random",
            f"--protocol={protocol}",
        ]
        arguments = [
            f"{head}:{shlex.join(engine)}",
            "random",
            f"--games={games}",
            "--openings=none",
        ]
        cost = min(run_match(tetrarch, *arguments) for _ in range(REPEATS))
        wall, cpu = (1e3 * seconds / (games * moves_each) for seconds in cost[:2])
        print(
            f"{protocol}: {cpu:.3f} ms of our CPU a move; {wall:.3f} ms with the guest's time"
        )


def measure_memory(tetrarch: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for games in [100_000, 1_000_000]:
            arguments = ["random", "random", f"--games={games}"]
            plain = run_match(tetrarch, *arguments)
            stored = run_match(tetrarch, *arguments, f"--db={folder}/{games}.db")
            print(
                f"{games:,} games: {plain.peak_megabytes:.1f} MB;"
                f" with a database {stored.peak_megabytes:.1f} MB,"
                f" at {games / stored.seconds:,.0f} a second"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tetrarch", type=Path, default=Path("target/release/tetrarch")
    )
    tetrarch = parser.parse_args().tetrarch.resolve()
    compare_random_games(tetrarch)
    time_guest_moves(tetrarch)
    measure_memory(tetrarch)


if __name__ == "__main__":
    main()
