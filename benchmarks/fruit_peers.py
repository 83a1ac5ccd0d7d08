#!/usr/bin/env python3
"""Measures Tetrarch's Fruitbots players beside the contest's bots, which need Node.

They are not part of this project: check them out elsewhere, and give their paths.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BOARDS = range(1, 13)
# The contest's API on an opening position, around one search by the original of paranoid.
# It runs in Node's own scope, and its first searches only warm the compiler.
PROBE = """
var EAST = 1, NORTH = 2, WEST = 3, SOUTH = 4, TAKE = 5, PASS = 6, WIDTH, HEIGHT, game, comp = 0;
function get_board() { return game.board; }
function has_item(value) { return value > 0; }
function get_number_of_item_types() { return game.totals.length; }
function get_my_x() { return game.start[0]; }
function get_my_y() { return game.start[1]; }
var get_opponent_x = get_my_x, get_opponent_y = get_my_y;
function get_my_item_count(type) { return game.totals[type - 1] && 0; }
var get_opponent_item_count = get_my_item_count;
function get_total_item_count(type) { return game.totals[type - 1]; }
function trace() {}
function probe(next, depth) {
  game = next; WIDTH = game.width; HEIGHT = game.height; comp = 0;
  new_game();
  GameState.reset();
  var started = performance.now();
  Player.getBestMove(depth, new Date(), Infinity);
  return { nodes: comp, seconds: (performance.now() - started) / 1000 };
}
"""


def lines(command: list[str], text: str = "") -> list[dict[str, Any]]:
    done = subprocess.run(
        command, input=text, stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def speed(tetrarch: str, original: Path, depth: int) -> None:
    traces = "".join(f'{{"board_number":{board},"turns":[]}}\n' for board in BOARDS)
    games = json.dumps(lines([tetrarch, "replay", "fruit", "-", "--json"], traces))
    sources = [path.read_text() for path in sorted(original.glob("*.js"))]
    calls = f"""{games}.forEach((game) => probe(game, 7));
        {games}.forEach((game) => console.log(JSON.stringify(probe(game, {depth}))));"""
    theirs = lines(["node", "-"], "\n;".join([PROBE, *sources, calls]))
    search = [tetrarch, "best", "fruit", "--json", "--player=paranoid"]
    ours = [lines([*search, f"--depth={depth}", f"--map={it}"])[0] for it in BOARDS]
    counts = [[found["nodes"] for found in side] for side in (ours, theirs)]
    if counts[0] != counts[1]:
        raise SystemExit(f"the searches differ: {counts}")
    own, other = (sum(found["seconds"] for found in side) for side in (ours, theirs))
    print(
        f"paranoid at depth {depth}, {sum(counts[0]):,} nodes: {own:.2f} s "
        f"against {other:.2f} s, {other / own:.1f} times as fast"
    )


def strength(tetrarch: str, bot: str, games: int, seed: int) -> None:
    players = ["best:time=50ms", f"{bot}:runtime=node"]
    flags = ["--json", "--jobs=1", f"--games={games}", f"--seed={seed}"]
    result = lines([tetrarch, "match", "fruit", *players, *flags])[-1]
    score = "{score:.3f}: {wins} won, {draws} tied, {losses} lost".format(**result)
    cpu = "CPU {a:.0f} s against {b:.0f} s".format(**result["cpu_seconds"])
    print(f"{bot}: {score}; {cpu}; faults {result['faults']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tetrarch", default=str(ROOT / "target/release/tetrarch"))
    add("--original", type=Path, help="the folder of paranoid's original, to time")
    add("--depth", type=int, default=11)
    add("--bot", action="append", default=[], help="a bot's path, for best to play")
    add("--games", type=int, default=60)
    add("--seed", type=int, default=2026)
    options = parser.parse_args()
    if options.original:
        speed(options.tetrarch, options.original, options.depth)
    for bot in options.bot:
        strength(options.tetrarch, bot, options.games, options.seed)


if __name__ == "__main__":
    main()
