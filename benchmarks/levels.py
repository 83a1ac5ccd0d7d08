#!/usr/bin/env python3
"""Measures a game's rating scale: the levels of best, and other players among them.

Each level plays the next, and the next but one if both are cheap. Each other player meets the
levels that `rate` chooses for it. The ratings are the Bradley-Terry fit of all those games, with
level 1 at 1000.
"""

from __future__ import annotations

import argparse
import json
import math
import subprocess
from dataclasses import dataclass
from typing import Any

LEVELS = [f"best:level={level}" for level in range(1, 11)]
#: The levels from here on take most of the time, and get fewer games.
FIRST_COSTLY = 8
FIT_ROUNDS = 20_000


@dataclass
class Result:
    player: str
    opponent: str
    points: float
    games: int


def run(arguments: argparse.Namespace, *words: str) -> Any:
    command = [arguments.tetrarch, words[0], arguments.game, *words[1:], "--json"]
    command += ["--nodes", str(arguments.nodes), "--seed", str(arguments.seed)]
    command += ["--db", arguments.db] if arguments.db else []
    return json.loads(subprocess.check_output(command))


def result(player: str, opponent: str, score: dict[str, int]) -> Result:
    games = score["wins"] + score["draws"] + score["losses"]
    return Result(player, opponent, score["wins"] + score["draws"] / 2, games)


def play_levels(arguments: argparse.Namespace) -> list[Result]:
    results = []
    for upper in range(1, len(LEVELS)):
        is_costly = upper >= FIRST_COSTLY
        games = arguments.costly_games if is_costly else arguments.games
        for lower in range(max(0, upper - (1 if is_costly else 2)), upper):
            pair = LEVELS[upper], LEVELS[lower]
            count = games if lower == upper - 1 else games // 4 * 2
            played = result(
                *pair, run(arguments, "match", *pair, "--games", str(count))
            )
            share = played.points / played.games
            print(
                f"{pair[0]} scores {share:.1%} on {pair[1]}, in {played.games}",
                flush=True,
            )
            results.append(played)
    return results


def play_others(arguments: argparse.Namespace) -> list[Result]:
    results = []
    for player in arguments.others:
        for score in run(arguments, "rate", player)["opponents"]:
            if score["player"] != player:
                results.append(result(player, score["player"], score))
    return results


def fit(results: list[Result]) -> dict[str, float]:
    """By minorisation-maximisation. One added draw in each pairing keeps ratings finite."""
    strength = {name: 1.0 for it in results for name in (it.player, it.opponent)}
    for _ in range(FIT_ROUNDS):
        points = dict.fromkeys(strength, 0.0)
        weight = dict.fromkeys(strength, 0.0)
        for it in results:
            points[it.player] += it.points + 0.5
            points[it.opponent] += it.games - it.points + 0.5
            for name in (it.player, it.opponent):
                weight[name] += (it.games + 1) / (
                    strength[it.player] + strength[it.opponent]
                )
        strength = {name: points[name] / weight[name] for name in strength}
    first = strength[LEVELS[0]]
    return {name: 1000 + 400 * math.log10(it / first) for name, it in strength.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tetrarch", help="the build to measure")
    parser.add_argument("game")
    parser.add_argument("others", nargs="*", help="players to place among the levels")
    parser.add_argument("--nodes", type=int, required=True, help="the scale's limit")
    parser.add_argument("--games", type=int, default=600, help="between neighbours")
    parser.add_argument("--costly-games", type=int, default=200, help="for the top two")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--db", help="keep the games here, so that a run resumes")
    arguments = parser.parse_args()
    ratings = fit(play_levels(arguments) + play_others(arguments))
    for name in sorted(ratings, key=ratings.__getitem__):
        print(f"{ratings[name]:6.0f}  {name}")


if __name__ == "__main__":
    main()
