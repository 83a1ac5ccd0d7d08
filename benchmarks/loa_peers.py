#!/usr/bin/env python3
"""Measures Tetrarch's Lines of Action beside other programs, in one run. Unix only.

The peers are not part of this project: build them elsewhere, and give their commands.
"""

from __future__ import annotations

import argparse
import json
import resource
import shlex
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MIDDLEGAMES = ROOT / "crates/loa/bench/middlegames.txt"
# With room to spare, so that a peer's games are not decided by a forfeit.
ONE_SECOND = ["--time=1s", "--margin=3s", "--memory=8000"]


def run(command: list[str]) -> tuple[str, float]:
    """The last line that a command prints, and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} failed")
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return done.stdout.splitlines()[-1], cpu


def ask(tetrarch: Path, command: str, *arguments: str) -> tuple[dict[str, Any], float]:
    line, cpu = run([str(tetrarch), command, "loa", "--json", *arguments])
    return json.loads(line), cpu


def perft(options: argparse.Namespace) -> None:
    ours, our_cpu = ask(options.tetrarch, "perft", f"--depth={options.depth}")
    print(f"perft {options.depth}: {our_cpu:.3f} s")
    for command in options.perft:
        count, cpu = run([*shlex.split(command), str(options.depth)])
        if count != str(ours["nodes"]):
            sys.exit(f"{command} counts {count}, and Tetrarch {ours['nodes']}")
        print(f"  {command}: {cpu:.1f} s, {cpu / our_cpu:.0f} times as long")


def search(options: argparse.Namespace) -> None:
    lines = MIDDLEGAMES.read_text().splitlines()
    positions = [line for line in lines if not line.startswith("#")]
    for player in ["best", "classic", *options.peer]:
        flags = [f"--player={player}", "--threads=1", *ONE_SECOND, "--position"]
        answers = [ask(options.tetrarch, "best", *flags, it)[0] for it in positions]
        seconds = sum(answer["seconds"] for answer in answers)
        nodes = sum(answer["nodes"] or 0 for answer in answers)
        depth = statistics.median(answer["depth"] or 0 for answer in answers)
        print(f"{player}: {nodes / seconds / 1e6:.2f} M nodes/s, median depth {depth}")


def games(options: argparse.Namespace) -> None:
    for peer in options.peer:
        flags = [f"--games={options.games}", f"--rules={options.rules}", "--jobs=1"]
        flags += ONE_SECOND
        result, _ = ask(options.tetrarch, "match", "best:time=100ms", peer, *flags)
        score = "{wins} won, {draws} drawn, {losses} lost".format(**result)
        print(f"against {peer}: {score}; faults {result['faults']}")


def main() -> None:
    parts = {"perft": perft, "search": search, "games": games}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tetrarch", type=Path, default=ROOT / "target/release/tetrarch")
    add("--peer", action="append", default=[], help="a guest, such as json:COMMAND")
    counter = "a command that takes a depth, and prints the count from the start"
    add("--perft", action="append", default=[], help=counter)
    add("--depth", type=int, default=6, help="of perft")
    add("--games", type=int, default=20, help="against each peer")
    add("--rules", default="standard", help="the rules of the games")
    add("--only", choices=parts, action="append", help="run only this part")
    options = parser.parse_args()
    for part in options.only or parts:
        parts[part](options)


if __name__ == "__main__":
    main()
