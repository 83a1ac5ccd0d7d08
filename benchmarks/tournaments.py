#!/usr/bin/env python3
"""Tournaments: a large one, one that is killed, Dask beside the built-in runner, and growth.

Run it on a quiet Linux machine, with an interpreter that has tetrarch[cluster].
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil  # type: ignore[import-untyped]

KILLS = 20


class Run(NamedTuple):
    result: dict[str, Any]
    seconds: float
    megabytes: float


class Contest:
    """A tournament's file, in a folder of its own."""

    def __init__(self, tetrarch: Path, keys: str, specs: list[str]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        file = Path(self.folder.name, "t.toml")
        players = (
            f"[[players]]\nname = '{n}'\nspec = '{it}'" for n, it in enumerate(specs)
        )
        file.write_text("\n".join(["seed = 0", keys, *players]))
        self.words = [str(tetrarch), "tournament", str(file), "--json", "--jobs=2"]

    def start(self, *flags: str) -> subprocess.Popen[bytes]:
        environment = {**os.environ, "TETRARCH_PYTHON": sys.executable}
        return subprocess.Popen(
            [*self.words, *flags], stdout=subprocess.PIPE, env=environment
        )

    def run(self, *flags: str) -> Run:
        started = time.perf_counter()
        with self.start(*flags) as child:
            assert child.stdout
            output = child.stdout.read()
            _, _, usage = os.wait4(child.pid, 0)
        return Run(
            json.loads(output), time.perf_counter() - started, usage.ru_maxrss / 1024
        )


def attackers(count: int) -> list[str]:
    loads = [(load, reserve) for reserve in range(2, 99) for load in range(1, 13)]
    return [
        f"attacker:load={load},reserve={reserve}" for load, reserve in loads[:count]
    ]


def large(tetrarch: Path) -> None:
    contest = Contest(tetrarch, "game = 'capture'\ngames_per_pair = 6", attackers(73))
    forecast = contest.run("--dry-run").result["seconds"]
    result, seconds, megabytes = contest.run()
    print(f"{result['games']:,} games of 73 teams: {seconds:.1f} s, {megabytes:.0f} MB")
    size = Path(contest.folder.name, "t.db").stat().st_size / 1e6
    print(
        f"  forecast {forecast:.0f} s; database {size:.0f} MB; rerun {contest.run().seconds:.2f} s"
    )


def killed(tetrarch: Path) -> None:
    keys, specs = "game = 'capture'\ngames_per_pair = 6", attackers(40)
    unbroken = Contest(tetrarch, keys, specs).run()
    contest, chance = Contest(tetrarch, keys, specs), random.Random(1)
    for _ in range(KILLS):
        with contest.start() as child:
            time.sleep(chance.uniform(0, 1.2 * unbroken.seconds / KILLS))
            child.kill()
        assert child.returncode != 0, "it ended before the last kill"
    with contest.start("--cluster=local") as child:
        workers: list[psutil.Process] = []
        while not workers and child.poll() is None:
            family = psutil.Process(child.pid).children(recursive=True)
            workers = [
                it for it in family if not it.children() and it.cpu_times().user > 1.5
            ]
            time.sleep(0.1)
        workers[0].kill()
        result = json.loads(child.communicate()[0])
    verdict = (
        "the same" if result["standings"] == unbroken.result["standings"] else "OTHER"
    )
    print(f"{KILLS} kills, then a Dask worker killed: {verdict} standings")
    print(
        f"  {result['played_now']} of {result['games']} games were left for the cluster"
    )


def dask(tetrarch: Path) -> None:
    keys = "game = 'othello'\ngames_per_pair = 20\nnodes = 400000"
    runs = [
        Contest(tetrarch, keys, ["best"] * 4).run(*it)
        for it in ([], ["--cluster=local"])
    ]
    here, there = (run.seconds for run in runs)
    games = runs[0].result["games"]
    print(
        f"{games} games of {2 * here / games:.2f} s: {here:.1f} s here, {there:.1f} s on Dask"
    )
    print(f"  {there / here - 1:+.1%}, with the cluster's start and end")


def growth(tetrarch: Path) -> None:
    for kind, counts in [("round-robin", [70, 700]), ("swiss", [1000, 10_000])]:
        keys = f"game = 'othello'\nformat = '{kind}'" + "\nrounds = 10" * (
            kind == "swiss"
        )
        for count in counts:
            contest = Contest(tetrarch, keys, ["random"] * count)
            first, again = contest.run(), contest.run()
            games = first.result["games"]
            played, found = (1e6 * run.seconds / games for run in (first, again))
            print(
                f"{kind} of {count:,}, {games:,} games: {played:.0f} us each, and "
                f"{found:.1f} us to schedule and rank when stored; {first.megabytes:.0f} MB"
            )


def main() -> None:
    parts = {part.__name__: part for part in (large, killed, dask, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tetrarch", type=Path, default=Path("target/release/tetrarch")
    )
    parser.add_argument("--only", choices=parts, action="append")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        parts[name](arguments.tetrarch)


if __name__ == "__main__":
    main()
