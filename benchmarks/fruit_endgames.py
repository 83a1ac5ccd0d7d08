#!/usr/bin/env python3
"""Times `solve fruit`, and measures what `best` gives up where it must mix. Unix only.

The positions come from seeded games of a shallow `best` against itself. Only fruit of open types
is counted, and their holdings are close, which makes them harder than most.
"""

from __future__ import annotations

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# Enough for the bounds of five fruit, which come first.
SCREENING = "--nodes=100000"


class Tetrarch:
    def __init__(self, program: str) -> None:
        self.program = program

    def run(self, command: str, *words: str, text: str = "") -> list[dict[str, Any]]:
        line = [self.program, command, "fruit", "--json", *words]
        output = subprocess.check_output(line, input=text, text=True)
        return [json.loads(line) for line in output.splitlines()]

    def solve(self, positions: list[str], *limit: str) -> list[dict[str, Any]]:
        return self.run("solve", "-", *limit, text="\n".join(positions))


def endgames(trace: dict[str, Any], fruit: int) -> Iterator[str]:
    """A game's unfinished positions with that much fruit of open types."""
    board, totals = trace["board"], trace["totals"]
    for turn in trace["turns"][:-1]:
        squares = [turn["p"][:2], turn["p"][2:]]
        for action, (x, y) in zip(turn["m"], squares):
            board[x][y] *= action != "T"
        counts = zip(turn["a"], turn["b"], totals)
        if sum(t - a - b for a, b, t in counts if 2 * max(a, b) <= t) == fruit:
            rows = "/".join("".join(map(str, row)) for row in zip(*board))
            a, b, own, other = (
                ",".join(map(str, it)) for it in [*squares, turn["a"], turn["b"]]
            )
            yield f"{rows} a={a} b={b} held={own}/{other}"


def games(tetrarch: Tetrarch, seed: int, fruit: int) -> Iterator[list[str]]:
    """The endgame positions of each game that has any."""
    with tempfile.TemporaryDirectory() as folder:
        database = f"{folder}/games.db"
        for played in range(0, 100_000, 500):
            flags = [f"--games={played + 500}", f"--seed={seed}", "--jobs=1"]
            players = ["best:level=6", "best:level=5"]
            tetrarch.run("match", *players, *flags, f"--db={database}", "--no-notes")
            for number in range(played + 1, played + 501):
                trace = tetrarch.run("replay", database, f"--id={number}")[0]
                if positions := list(endgames(trace, fruit)):
                    yield positions


def given_up(tetrarch: Tetrarch, solved: dict[str, Any], player: str) -> float:
    """What the player's mixed move loses against the best reply, in games."""
    place = f"--position={solved['position']}"
    choice = tetrarch.run("best", place, f"--player={player}", "--threads=1")[0]

    payoffs: dict[str, float] = solved["payoffs"]
    strategy: dict[str, float] = choice["strategy"]
    worst = min(
        sum(chance * payoffs[own + reply] for own, chance in strategy.items())
        for reply in {turn[1] for turn in payoffs}
    )
    return max(0.0, float(solved["value"]) - worst)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tetrarch", default=str(ROOT / "target/release/tetrarch"))
    add("--player", default="best:time=50ms")
    add("--fruit", type=int, default=5)
    add("--count", type=int, default=200)
    add("--seed", type=int, default=2026)
    options = parser.parse_args()
    tetrarch, count = Tetrarch(options.tetrarch), options.count

    first: list[str] = []
    differing: list[str] = []
    for positions in games(tetrarch, options.seed, options.fruit):
        first.append(positions[0])
        screened = tetrarch.solve(positions, SCREENING)
        apart = [it for it in screened if len(set(it["bounds"] or [])) == 2]
        differing += [it["position"] for it in apart[:1]]
        if len(differing) == count:
            break
    times = sorted(it["seconds"] for it in tetrarch.solve(first[:count]))
    mixed = tetrarch.solve(differing)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(
        f"solve, {len(times)} positions: median {statistics.median(times):.4f} s, "
        f"95% within {times[-(len(times) // 20) - 1]:.3f} s, slowest {times[-1]:.3f} s; "
        f"median where the bounds differ {statistics.median(it['seconds'] for it in mixed):.3f} s; "
        f"at most {megabytes:.0f} MB",
        flush=True,
    )
    losses = [given_up(tetrarch, solved, options.player) for solved in mixed]
    print(
        f"{options.player}, {len(mixed)} positions whose bounds differ, from {len(first)} games: "
        f"gives up {statistics.mean(losses):.4f} on average, and {max(losses):.3f} at most"
    )


if __name__ == "__main__":
    main()
