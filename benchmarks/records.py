#!/usr/bin/env python3
"""Reading archives: speed beside the arena's random games, and time and memory by size.

The archives are random games, repeated. Run it on a quiet Linux machine.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

REPEATS = 3
DIFFERENT_GAMES = 10_000


def run(tetrarch: Path, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command, whose output is dropped."""
    started = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)]
    command = [str(tetrarch), *arguments]
    child = os.posix_spawn(tetrarch, command, os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        raise subprocess.CalledProcessError(status, command)
    # This counts the memory of the present process too, and so is an upper bound.
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def repeated(sample: Path, games: int) -> Path:
    archive = sample.with_name(f"{games}{sample.suffix}")
    with archive.open("wb") as file:
        for _ in range(games // DIFFERENT_GAMES):
            file.write(sample.read_bytes())
    for names in [".jou", ".trn"] if sample.suffix == ".wtb" else []:
        archive.with_suffix(names).write_bytes(sample.with_suffix(names).read_bytes())
    return archive


def compare_with_arena(tetrarch: Path, sample: Path) -> None:
    games = 200_000
    archive = str(repeated(sample, games))
    match = ["match", "othello", "random", "random", "--openings=none", "--jobs=1"]
    commands = {
        "the arena's random games": [*match, f"--games={games}"],
        "WTHOR, checked": ["replay", "othello", archive, "--check"],
        "WTHOR, checked and listed": ["replay", "othello", archive],
    }
    times = [
        [run(tetrarch, *it)[0] for it in commands.values()] for _ in range(REPEATS)
    ]
    for name, seconds in zip(commands, zip(*times)):
        print(f"{name}: {games / min(seconds):,.0f} a second")


def compare_with_baseline(tetrarch: Path, baseline: Path, sample: Path) -> None:
    games = 50_000
    command = ["replay", "othello", str(repeated(sample, games))]
    times = [
        [run(program, *command)[0] for program in (tetrarch, baseline)]
        for _ in range(REPEATS)
    ]
    ours, theirs = (games / min(seconds) for seconds in zip(*times))
    print(
        f"{sample.name}: {ours:,.0f} a second, "
        f"{ours / theirs:.1f} times the baseline's {theirs:,.0f}"
    )


def measure_growth(tetrarch: Path, sample: Path) -> None:
    for games in [100_000, 1_000_000]:
        archive = repeated(sample, games)
        seconds, megabytes = run(tetrarch, "replay", "othello", str(archive))
        print(
            f"{games:,} games as {sample.suffix}: {seconds:.1f} s, {megabytes:.0f} MB"
        )
        archive.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tetrarch", type=Path, default=Path("target/release/tetrarch")
    )
    parser.add_argument(
        "--baseline", type=Path, help="only compare with this other build"
    )
    arguments = parser.parse_args()
    tetrarch = arguments.tetrarch.resolve()
    with tempfile.TemporaryDirectory() as folder:
        database = f"{folder}/games.db"
        match = ["random", "random", f"--games={DIFFERENT_GAMES}", f"--db={database}"]
        run(tetrarch, "match", "othello", *match)
        samples = [Path(folder, f"sample.{it}") for it in ["wtb", "txt", "pgn", "ggf"]]
        # WTHOR holds no times of moves, and neither do most archives.
        for source, sample in zip([database, *[str(samples[0])] * 3], samples):
            run(tetrarch, "convert", "othello", source, f"--output={sample}")
        for suffix in ["pgn", "ggf"] if arguments.baseline else []:
            samples.append(Path(folder, f"timed.{suffix}"))
            run(tetrarch, "convert", "othello", database, f"--output={samples[-1]}")
        if arguments.baseline:
            for sample in samples:
                compare_with_baseline(tetrarch, arguments.baseline.resolve(), sample)
            return
        compare_with_arena(tetrarch, samples[0])
        for sample in samples:
            measure_growth(tetrarch, sample)


if __name__ == "__main__":
    main()
