#!/usr/bin/env python3
"""Measures the headline figures in one run, on one thread. Unix only.

Older builds, other programs and other people's problems are not part of this project: give their
paths. A figure whose path is missing is left out.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
GAMES = ("othello", "loa", "capture", "fruit")
#: The time a move and the games of each match against the older build.
MATCHES = {
    "othello": [("20ms", 1000), ("200ms", 200)],
    "loa": [("50ms", 600)],
    "capture": [("20ms", 100)],
    "fruit": [("50ms", 1000)],
}
SCORE_NODES = 590_000
SOLVED = [("FFO 40-49", "fforum-40-59.obf", 10), ("hard-20", "hard-20.obf", None)]


@dataclass
class Run:
    lines: list[dict[str, Any]]
    cpu: float
    wall: float
    megabytes: float


def run(binary: Path, *words: object) -> Run:
    command = [str(binary), "--json", *map(str, words)]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        lines = [json.loads(line) for line in child.stdout]
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{shlex.join(command)} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return Run(lines, cpu, time.monotonic() - started, usage.ru_maxrss / 1024)


def show(what: str, figure: str) -> None:
    print(f"| {what} | {figure} |", flush=True)


def match(
    options: argparse.Namespace, what: str, game: str, games: int, *words: object
) -> None:
    games = 2 * max(1, round(games * options.scale / 2))
    flags = [f"--games={games}", f"--seed={options.seed}", f"--jobs={options.jobs}"]
    if game == "othello" and options.openings:
        flags.append(f"--openings={options.openings}")
    result = run(options.tetrarch, "match", game, *words, *flags).lines[-1]
    figure = "{score:.1%}: {wins} won, {draws} drawn, {losses} lost".format(**result)
    if result["elo"] is not None and result["elo_error"] is not None:
        figure += "; {elo:+.0f} ± {elo_error:.0f} Elo".format(**result)
    figure += "; CPU {a:.0f} s against {b:.0f} s".format(**result["cpu_seconds"])
    show(what, f"{figure}; faults {json.dumps(result['faults'])}")


def strength(options: argparse.Namespace, game: str) -> None:
    for limit, games in MATCHES[game] if options.baseline else []:
        protocol = "ugi" if game in ("othello", "loa") else "json"
        older = f"{protocol}:{shlex.quote(str(options.baseline))} engine {game}"
        what = f"{game}: against the older build, {limit} a move"
        match(options, what, game, games, "best", older, f"--time={limit}")
    if game == "capture":
        players = ["best:nodes=30000", "best:nodes=3000"]
        match(options, "capture: 30,000 nodes against 3,000", game, 100, *players)
    for name, spec in options.rival:
        if name == game:
            what = f"{game}: at 20 ms, against `{spec}`"
            match(options, what, game, 60, "best:time=20ms", spec)


def problems(options: argparse.Namespace, game: str) -> None:
    if game != "othello" or not options.problems:
        return
    hard = options.problems / "hard-30.obf"
    flags = [f"--nodes={SCORE_NODES}", "--threads=1"]
    total = run(options.tetrarch, "score", game, hard, *flags).lines[-1]
    figure = f"{total['best_moves'] / total['problems']:.1%} best moves"
    figure += "; mean loss {mean_loss:.2f}, mean error {mean_error:.2f}".format(**total)
    show(f"othello: hard-30 at {SCORE_NODES:,} nodes", figure)
    with tempfile.TemporaryDirectory() as folder:
        for name, source, count in SOLVED:
            lines = (options.problems / source).read_text().splitlines()[:count]
            # Without their scores, some of which an older build cannot read.
            file = Path(folder) / name
            file.write_text("".join(f"{line.partition(';')[0]}\n" for line in lines))
            words = ["solve", game, file, "--threads=1"]
            ours = run(options.tetrarch, *words)
            nodes = sum(line["nodes"] for line in ours.lines) / 1e6
            figure = f"{ours.cpu:.1f} s of CPU, {nodes:,.0f} M nodes"
            if options.baseline:
                share = ours.cpu / run(options.baseline, *words).cpu
                figure += f"; {share:.2f} of the older build's time"
            show(f"othello: solving {file.stem}", figure)


def resources(options: argparse.Namespace, game: str) -> None:
    work, words, longer = "a move", ["best", game, "--threads=1"], "--time=1s"
    if game == "capture":
        words = ["match", game, "best", "random", "--games=2", "--jobs=1"]
        work, longer = "two games", "--nodes=3000"
    runs = [run(options.tetrarch, *words, "--depth=1") for _ in range(11)]
    start = statistics.median(it.wall for it in runs)
    show(f"{game}: start-up and {work} at depth 1", f"{1000 * start:.0f} ms")
    memory = run(options.tetrarch, *words, longer).megabytes
    show(f"{game}: memory for {work} with `{longer}`", f"{memory:.0f} MB")


def peers(options: argparse.Namespace, game: str) -> None:
    for name, flags in options.peers:
        if name == game:
            script = [sys.executable, "-u", str(HERE / f"{game}_peers.py")]
            words = [*script, f"--tetrarch={options.tetrarch}", *shlex.split(flags)]
            with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as child:
                assert child.stdout
                for line in child.stdout:
                    what, _, figure = line.strip().partition(": ")
                    show(f"{game}: {what}", figure)
            if child.returncode:
                sys.exit(f"{shlex.join(words)} failed")


PARTS = {part.__name__: part for part in (resources, problems, strength, peers)}


def of_a_game(text: str) -> tuple[str, str]:
    game, _, rest = text.partition("=")
    if game not in GAMES or not rest:
        raise argparse.ArgumentTypeError(f"begin with one of {', '.join(GAMES)}, and =")
    return game, rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tetrarch", type=Path, default=HERE.parent / "target/release/tetrarch")
    add("--baseline", type=Path, help="an older build")
    add("--problems", type=Path, help="the folder of hard-20, hard-30 and FFO 40-59")
    add("--openings", type=Path, help="Othello's, such as XOT")
    several: dict[str, Any] = {"type": of_a_game, "action": "append", "default": []}
    add("--rival", metavar="GAME=SPEC", help="a bot for best to play", **several)
    add("--peers", metavar="GAME=FLAGS", help="runs GAME_peers.py too", **several)
    add("--game", choices=GAMES, action="append", help="only this game")
    add("--only", choices=PARTS, action="append", help="only this part")
    add("--scale", type=float, default=1, help="multiplies the games of each match")
    add("--jobs", type=int, default=1)
    add("--seed", type=int, default=2026)
    options = parser.parse_args()
    print("| What | Figure |\n| --- | --- |")
    for part in options.only or PARTS:
        for game in options.game or GAMES:
            PARTS[part](options, game)
    files = HERE.parent.glob("crates/*/weights/*")
    show(
        "all weights and books",
        f"{sum(it.stat().st_size for it in files) / 1e6:.1f} MB",
    )


if __name__ == "__main__":
    main()
