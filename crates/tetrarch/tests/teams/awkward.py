"""A team with one `habit`."""

import sys
import time

import util
from captureAgents import CaptureAgent

games_of_the_module = 0


def createTeam(firstIndex, secondIndex, isRed, habit="", numTraining=0, **rest):
    if habit == "refuses":
        raise ValueError("no team today")
    print("options", repr(numTraining), sorted(rest.items()))
    return [Awkward(firstIndex, habit), Awkward(secondIndex, habit)]


class Awkward(CaptureAgent):
    def __init__(self, index, habit):
        super().__init__(index)
        self.habit, self.games, self.moves = habit, 0, 0

    def registerInitialState(self, gameState):
        global games_of_the_module
        super().registerInitialState(gameState)
        self.games += 1
        if self.index < 2:
            games_of_the_module += 1
            print("games", games_of_the_module, self.games)
        if self.habit == "fails-at-set-up":
            raise KeyError("set-up")

    def chooseAction(self, gameState):
        self.moves += 1
        if self.habit == "divides":
            return 1 / 0
        if self.habit == "exits":
            sys.exit(3)
        if self.habit == "dawdles":
            time.sleep(0.05)
        if self.habit == "hangs":
            time.sleep(1000)
        if self.habit == "swallows" and self.moves == 1 and self.index < 2:
            try:
                time.sleep(1000)
            except Exception:  # noqa: BLE001
                print("swallowed")
        if self.habit == "draws":
            print('{"type": "move", "id": 1, "move": "North"}')
            self.debugDraw([(4, 3), "nonsense"], [1, 0, 0.5], clear=True)
            self.displayDistributionsOverPositions(
                [None, util.Counter({(10, 1): 0.25})]
            )
        return {"forgets": None, "shouts": "STOP"}.get(self.habit, "Stop")

    def final(self, gameState):
        if self.habit == "fails-at-the-end":
            raise KeyError("final")
