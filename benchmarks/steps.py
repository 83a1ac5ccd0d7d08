#!/usr/bin/env python3
"""Steps of random play a second from Python, on one core: our batches beside OpenSpiel.

Run it on a quiet machine, with an interpreter that has tetrarch[envs] and open_spiel.
"""

from __future__ import annotations

import importlib
import random
import time
from collections.abc import Callable

import numpy as np
import tetrarch
from tetrarch.envs import Batch

SIZE = 1024
SECONDS = 2
REPEATS = 3


def rate(some_steps: Callable[[], int]) -> float:
    steps, started = 0, time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS:
        steps += some_steps()
    return steps / seconds


def batched(game: str, chooses_in_numpy: bool = False) -> Callable[[], int]:
    batch, chance = Batch(game, SIZE), np.random.default_rng(0)
    masks = batch.reset().action_masks

    def step() -> int:
        nonlocal masks
        if chooses_in_numpy:
            noise = chance.random(masks.shape, np.float32)
            masks = batch.step((noise + masks).argmax(axis=1)).action_masks
        else:
            masks = batch.step(batch.random_actions()).action_masks
        return SIZE

    return step


def open_spiel(observes: bool) -> Callable[[], int]:
    game = importlib.import_module("pyspiel").load_game("othello")

    def play() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            if observes:
                state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def main() -> None:
    ways = {f"a batch of {game}": batched(game) for game in tetrarch.GAMES} | {
        "a batch of othello, with actions chosen in NumPy": batched("othello", True),
        "OpenSpiel's othello": open_spiel(observes=True),
        "OpenSpiel's othello, without observations": open_spiel(observes=False),
    }
    rounds = [[rate(way) for way in ways.values()] for _ in range(REPEATS)]
    for name, rates in zip(ways, zip(*rounds)):
        print(f"{name}: {max(rates):,.0f}")


if __name__ == "__main__":
    main()
