#!/usr/bin/env python3
"""Times Tetrarch's Othello beside Zebra and Edax in one run. Unix only.

The peers are not part of this project: build them elsewhere and give their paths.
"""

import argparse
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MIDGAMES = ROOT / "crates/othello/bench/midgames.obf"
# With fewer empties a one-second search turns into an endgame solve.
MIDGAME_EMPTIES = 38
PERFT_DEPTH = 12
PAIRS = 30
MATCH_NODES = 500_000
ZEBRA_LEVELS = [12, 16, 18]


@dataclass
class Run:
    """What a finished process printed and used."""

    output: str
    cpu: float
    wall: float
    megabytes: float

    def lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]

    def figure(self, pattern: str) -> float:
        found = re.search(pattern, self.output)
        if found is None:
            sys.exit(f"no {pattern!r} in this output:\n{self.output[-2000:]}")
        return float(found.group(1))


def run(program: Path, arguments: Sequence[object], typed: str = "") -> Run:
    """Runs a program in its own folder, where the peers look for their weights."""
    started = time.perf_counter()
    with subprocess.Popen(
        [program, *map(str, arguments)],
        cwd=program.parent,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        assert process.stdin and process.stdout
        process.stdin.write(typed)
        process.stdin.close()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} failed:\n{output[-2000:]}")
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    cpu = usage.ru_utime + usage.ru_stime
    return Run(output, cpu, time.perf_counter() - started, peak)


def positions(path: Path) -> list[str]:
    lines = (line.strip() for line in path.read_text("utf-8-sig").splitlines())
    return [line[:66] for line in lines if line and not line.startswith("%")]


def solve(options: argparse.Namespace, scratch: Path) -> None:
    problems = positions(options.problems)[: options.count]
    script, answers = scratch / "problems", scratch / "answers"
    script.write_text("\n".join(problems) + "\n")
    command = ["solve", "othello", script, "--json", "--threads"]
    one, two = (run(options.tetrarch, [*command, threads]) for threads in (1, 2))
    for name, ours in (("one thread", one), ("two threads", two)):
        nodes = sum(line["nodes"] for line in ours.lines())
        print(
            f"solve, {name}: {nodes / 1e6:.0f} M nodes, {ours.cpu:.2f} s CPU, "
            f"{ours.wall:.2f} s wall, {ours.megabytes:.0f} MB"
        )
    print(f"solve, two threads over one: {one.wall / two.wall:.2f}")
    if options.zebra is None:
        return
    flags = ["-n", 1, "-b", 0, "-script", script, answers]
    zebra = run(options.zebra / "scrzebra", flags)
    nodes = zebra.figure(r"Total nodes:\s+(\d+)")
    print(f"solve, Zebra: {nodes / 1e6:.0f} M nodes, {zebra.cpu:.2f} s CPU")
    print(f"solve, our time over Zebra's: {one.cpu / zebra.cpu:.2f}")

    results = re.findall(r"^\s*(\d+) - +(\d+)", answers.read_text(), re.MULTILINE)
    theirs = [
        (int(black) - int(white)) * (1 if problem.endswith("X") else -1)
        for problem, (black, white) in zip(problems, results, strict=True)
    ]
    if any([line["score"] for line in ours.lines()] != theirs for ours in (one, two)):
        sys.exit("the scores differ from Zebra's")
    print(f"solve: all {len(theirs)} scores equal Zebra's")


def perft(options: argparse.Namespace, _scratch: Path) -> None:
    ours = run(options.tetrarch, ["perft", "othello", "--depth", PERFT_DEPTH])
    print(f"perft {PERFT_DEPTH}: {ours.cpu:.2f} s CPU")
    if options.edax is not None:
        # Edax counts each smaller depth first, which is not held against it.
        flags = ["-n", 1, "-level", 1, "-book-usage", "off"]
        before, whole = (
            run(options.edax, flags, f"perft {depth}\n")
            for depth in (PERFT_DEPTH - 1, PERFT_DEPTH)
        )
        whole.figure(rf"\n\s+{PERFT_DEPTH},\s+(\d+)")
        print(f"perft {PERFT_DEPTH}, Edax: {whole.cpu - before.cpu:.2f} s CPU")


def zebra_search(zebra: Path, position: str, levels: list[int], scratch: Path) -> Run:
    """`levels` is the depth, and the empties solved exactly and for the winner."""
    game = scratch / "game"
    game.write_text(f"{position[:64]}\n{'B' if position[65] == 'X' else 'W'}\n")
    flags = ["-b", 0, "-r", 0, "-n", 1, "-l", *levels, *levels, "-test", "-g", game]
    return run(zebra / "zebra", flags)


def zebra_in_a_second(zebra: Path, position: str, scratch: Path) -> list[float]:
    """The depth, nodes and time of the deepest search that takes at most a second."""
    start_up = zebra_search(zebra, position, [1, 0, 0], scratch).cpu
    reached = [0.0, 0.0, 0.0]
    for depth in range(8, MIDGAME_EMPTIES):
        result = zebra_search(zebra, position, [depth, 0, 0], scratch)
        if result.cpu - start_up > 1:
            break
        nodes = result.figure(r"Nodes searched:\s+(\d+)")
        reached = [depth, nodes, result.cpu - start_up]
    return reached


def midgame(options: argparse.Namespace, scratch: Path) -> None:
    chosen = [p for p in positions(MIDGAMES) if p.count("-") >= MIDGAME_EMPTIES]
    command = ["best", "othello", "--json", "--threads", 1, "--time", "1s"]
    lines = [run(options.tetrarch, [*command, "--position", p]).lines() for p in chosen]
    engines = {"Tetrarch": [[x["depth"], x["nodes"], x["seconds"]] for (x,) in lines]}
    if options.zebra is not None:
        zebra = options.zebra
        engines["Zebra"] = [zebra_in_a_second(zebra, p, scratch) for p in chosen]
    for name, searches in engines.items():
        depths, nodes, seconds = zip(*searches, strict=True)
        print(
            f"midgame, {name}: {sum(nodes) / sum(seconds) / 1e6:.1f} M nodes/s, "
            f"mean depth {statistics.mean(depths):.1f} in one second"
        )


def games(options: argparse.Namespace, scratch: Path) -> None:
    """Plays Zebra, with a new process for every move of either side."""
    if options.zebra is None or options.openings is None:
        return
    openings = random.Random(0).sample(options.openings.read_text().split(), PAIRS)
    leads: list[float] = []
    nodes: dict[str, list[float]] = {"Tetrarch": [], "Zebra": []}
    command = ["best", "othello", "--json", "--threads", 1, "--moves"]
    for opening, our_side in itertools.product(openings, "XO"):
        moves = opening
        while True:
            (ours,) = run(options.tetrarch, [*command, moves, "--depth", 1]).lines()
            is_our_turn = ours["position"].endswith(our_side)
            if ours["move"] is None:
                leads.append(ours["score"] if is_our_turn else -ours["score"])
                break
            if ours["move"] == "pass":
                moves += "pass"
                continue
            if is_our_turn:
                flags = [*command, moves, "--nodes", MATCH_NODES]
                (ours,) = run(options.tetrarch, flags).lines()
                moves += ours["move"]
                nodes["Tetrarch"].append(ours["nodes"])
                continue
            zebra = zebra_search(options.zebra, ours["position"], ZEBRA_LEVELS, scratch)
            moves += re.findall(r"PV: (\w\d)", zebra.output)[-1]
            nodes["Zebra"].append(zebra.figure(r"Nodes searched:\s+(\d+)"))
    wins, draws = sum(lead > 0 for lead in leads), leads.count(0)
    print(f"games: {wins} won, {draws} drawn, {len(leads) - wins - draws} lost")
    for name, counts in nodes.items():
        print(f"games, {name}: {statistics.mean(counts):.0f} nodes a move")


def start_up(options: argparse.Namespace, _scratch: Path) -> None:
    runs = [run(options.tetrarch, ["best", "othello", "--depth", 1]) for _ in range(21)]
    walls = [1000 * each.wall for each in runs]
    print(f"start-up: median {statistics.median(walls):.1f} ms, worst {max(walls):.1f}")


PARTS: dict[str, Callable[[argparse.Namespace, Path], None]] = {
    "solve": solve,
    "perft": perft,
    "midgame": midgame,
    "start-up": start_up,
    "games": games,
}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tetrarch", type=existing, default=str(ROOT / "target/release/tetrarch"))
    add("--zebra", type=existing, help="the folder that holds zebra and scrzebra")
    add("--edax", type=existing, help="the Edax binary")
    endgames = str(MIDGAMES.with_name("endgames.obf"))
    add("--problems", type=existing, default=endgames, help="an OBF file to solve")
    add("--count", type=int, help="solve only the first COUNT problems")
    add("--openings", type=existing, help="transcripts to play Zebra from")
    add("--only", choices=PARTS, action="append", help="run only this part")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.only or PARTS:
            PARTS[part](options, Path(scratch))


if __name__ == "__main__":
    main()
