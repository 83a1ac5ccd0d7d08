#!/usr/bin/env python3
"""Times `solve loa --any` on positions in which `best` announces a win in 11 to 15 plies.

They come from seeded games of `best` against itself, one from each game.
"""

from __future__ import annotations

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WIN = 10_000
ANNOUNCED_PLIES = range(11, 16)
# The winner is to move so many plies before the end of a game. The earliest is tried first.
PLIES_FROM_END = (15, 13, 11)


def run(program: str, command: str, *words: str, text: str = "") -> list[Any]:
    line = [program, command, "loa", "--json", *words]
    output = subprocess.check_output(line, input=text, text=True)
    return [json.loads(line) for line in output.splitlines()]


def announced_win(program: str, moves: list[str]) -> str | None:
    for back in PLIES_FROM_END:
        flags = ["--moves", " ".join(moves[:-back]), "--nodes=500000", "--threads=1"]
        [best] = run(program, "best", *flags)
        if round(100 * (WIN - best["score"])) in ANNOUNCED_PLIES:
            return str(best["position"])
    return None


def positions(program: str, seed: int, games: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        database = f"{folder}/games.db"
        flags = [f"--games={games}", f"--seed={seed}", f"--db={database}"]
        run(program, "match", "best:nodes=20000", "best:nodes=15000", *flags)
        for game in run(program, "replay", database):
            if position := announced_win(program, game["moves"]):
                yield position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "target/release/tetrarch"))
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2026)
    given = parser.parse_args()
    found = positions(given.program, given.seed, 2 * given.count)
    text = "\n".join(itertools.islice(found, given.count))
    flags = ["--any", "--time=10s", "--threads=1"]
    answers = run(given.program, "solve", "-", *flags, text=text)
    proved = sum(answer["result"] == "win" for answer in answers)
    print(f"proved {proved} of {len(answers)} within 10 s")
    for field in ["seconds", "nodes", "plies"]:
        values = [answer[field] for answer in answers if answer["result"] == "win"]
        print(f"{field}: median {statistics.median(values):g}, at most {max(values):g}")


if __name__ == "__main__":
    main()
