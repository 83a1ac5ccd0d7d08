#!/usr/bin/env python3
"""Measures the explorer on a folder of Othello games, such as WTHOR, and fresh puzzles. Unix only."""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import tempfile
from pathlib import Path

from headlines import run, show

LINES = ["", "f5", "f5d6c3d3c4", "f5f6e6f4e3c5c4e7", "f5d6c5f4e3c6d3f6e6d7g3c4"]
ROUNDS = 9


def explorer(tetrarch: Path, folder: Path, player: str) -> None:
    words = ["explore", "othello", folder]
    first = run(tetrarch, *words)
    games = first.lines[0]["library_games"]
    cache = Path(os.environ["XDG_CACHE_HOME"])
    size = sum(path.stat().st_size for path in cache.rglob("*.index")) / 2**20
    figure = f"{first.wall:.1f} s, {first.cpu:.1f} s of CPU, {first.megabytes:.0f} MB"
    show(f"indexing {games:,} games", f"{figure}; the index takes {size:.0f} MB")
    questions = [[f"--moves={line}"] for line in LINES] + [[f"--player={player}"]]
    for flags in questions:
        runs = [run(tetrarch, *words, *flags) for _ in range(ROUNDS)]
        lookup = 1000 * statistics.median(it.lines[0]["seconds"] for it in runs)
        whole = 1000 * statistics.median(it.wall for it in runs)
        what = f"`{flags[0]}`, {runs[0].lines[0]['games']:,} games"
        show(what, f"{lookup:.1f} ms; {whole:.0f} ms from start to exit")


def puzzles(tetrarch: Path, game: str, count: int, scratch: Path) -> None:
    made = run(tetrarch, "puzzles", game, f"--count={count}", "--seed=2026").lines
    file = scratch / "puzzles.txt"
    file.write_text("".join(f"{it['position']}\n" for it in made))
    solved = run(tetrarch, "solve", game, file).lines
    agreed = sum(
        theirs["move"] in ours["solutions"] and theirs["score"] == ours["score"]
        for ours, theirs in zip(made, solved, strict=True)
    )
    seconds = [it["seconds"] for it in made]
    grades = [sum(it["difficulty"] == grade for it in made) for grade in range(1, 6)]
    figure = f"median {statistics.median(seconds):.3f} s, at most {max(seconds):.2f} s"
    show(f"{count} puzzles of {game}", f"{figure}; {agreed} agree; by grade {grades}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tetrarch", type=Path, help="the build to measure")
    parser.add_argument("folder", type=Path, help="the games")
    parser.add_argument("player", help="one of their players")
    parser.add_argument("--copies", type=int, default=10, help="in a larger library")
    parser.add_argument("--puzzles", type=int, default=200, help="for each game")
    options = parser.parse_args()
    for copies in sorted({1, options.copies}):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"] = scratch
            for copy in range(copies):
                shutil.copytree(options.folder, Path(scratch, "games", str(copy)))
            explorer(options.tetrarch, Path(scratch, "games"), options.player)
    with tempfile.TemporaryDirectory() as scratch:
        for game in "othello", "loa":
            puzzles(options.tetrarch, game, options.puzzles, Path(scratch))


if __name__ == "__main__":
    main()
