"""Agents that follow the keys. A team has no keyboard, so they stand unless `keys` is set."""

import random

from game import Agent, Directions

MYPY = False
if MYPY:
    from typing import Any, Sequence


class KeyboardAgent(Agent):
    WEST_KEY, EAST_KEY, NORTH_KEY, SOUTH_KEY, STOP_KEY = "a", "d", "w", "s", "q"

    def __init__(self, index=0):
        # type: (int) -> None
        self.index = index
        self.last_move = self.lastMove = Directions.STOP
        self.keys = []  # type: list[str]

    def get_move(self, legal):
        # type: (Sequence[str]) -> str
        keys = (self.SOUTH_KEY, self.NORTH_KEY, self.EAST_KEY, self.WEST_KEY)
        for key, move in zip(keys, ("South", "North", "East", "West")):
            if key in self.keys and move in legal:
                return move
        return Directions.STOP

    def get_action(self, state):
        # type: (Any) -> str
        legal = state.get_legal_actions(self.index)
        move = self.get_move(legal)
        if (
            move == Directions.STOP
            and self.STOP_KEY not in self.keys
            and self.last_move in legal
        ):
            move = self.last_move
        self.last_move = self.lastMove = move if move in legal else random.choice(legal)
        return self.last_move


class KeyboardAgent2(KeyboardAgent):
    WEST_KEY, EAST_KEY, NORTH_KEY, SOUTH_KEY, STOP_KEY = "j", "l", "i", "k", "u"
