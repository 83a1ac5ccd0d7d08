"""Displays for a game that a team plays by itself."""

import sys
import time

from graphics_utils import _ignore

MYPY = False
if MYPY:
    from typing import Any


DRAW_EVERY, SLEEP_TIME, DISPLAY_MOVES, QUIET = 1, 0, False, False


class NullGraphics:
    initialize = update = update_distributions = pause = finish = _ignore

    def check_null_display(self):
        # type: () -> bool
        return True

    def draw(self, state):
        # type: (Any) -> None
        sys.stdout.write(str(state) + "\n")


class PacmanGraphics(NullGraphics):
    """Prints the board after every round."""

    def __init__(self, speed=None):
        # type: (Any) -> None
        self.turn = self.agent_counter = self.agentCounter = 0

    def update(self, state):
        # type: (Any) -> None
        self.agent_counter = (self.agent_counter + 1) % len(state.agent_states)
        self.agentCounter = self.agent_counter
        self.turn += not self.agent_counter
        if not (self.agent_counter or self.turn % DRAW_EVERY):
            self.draw(state)
