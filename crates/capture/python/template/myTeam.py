"""A team for Pac-Man Capture the Flag. It also runs, as it is, under the contest's referee."""

from __future__ import annotations

import random
from typing import Any

from captureAgents import CaptureAgent

# The attacker turns for home with this many dots.
LOAD = 3


def createTeam(
    firstIndex: int, secondIndex: int, isRed: bool, **options: Any
) -> list[Walker]:
    """`myTeam.py:key=value` arrives in `options`, as a string."""
    return [Attacker(firstIndex), Defender(secondIndex)]


class Walker(CaptureAgent):  # type: ignore[misc]
    """Steps towards the nearest of its targets, and keeps away from ghosts."""

    def registerInitialState(self, gameState: Any) -> None:
        """Called before the game, with 15 seconds for any set-up."""
        super().registerInitialState(gameState)
        walls = gameState.getWalls()
        x = walls.width // 2 - 1 if self.red else walls.width // 2
        self.border = [(x, y) for y in range(walls.height) if not walls[x][y]]

    def chooseAction(self, gameState: Any) -> str:
        """Called for every move, with one second. What it prints goes to the game's log."""
        targets = self.targets(gameState) or self.border
        ghosts = [
            it
            for it in self.sighted(gameState)
            if not it.isPacman and not it.scaredTimer
        ]

        def cost(action: str) -> float:
            after = gameState.generateSuccessor(self.index, action)
            here = after.getAgentPosition(self.index)
            distance: float = min(
                self.getMazeDistance(here, target) for target in targets
            )
            gaps = [self.getMazeDistance(here, ghost.getPosition()) for ghost in ghosts]
            is_risky = (
                after.getAgentState(self.index).isPacman and min(gaps, default=9) <= 1
            )
            return distance + 100 * is_risky + random.random()

        actions: list[str] = gameState.getLegalActions(self.index)
        return min(actions, key=cost)

    def sighted(self, gameState: Any) -> list[Any]:
        opponents = [
            gameState.getAgentState(index) for index in self.getOpponents(gameState)
        ]
        return [
            opponent for opponent in opponents if opponent.getPosition() is not None
        ]

    def targets(self, gameState: Any) -> list[Any]:
        raise NotImplementedError


class Attacker(Walker):
    def targets(self, gameState: Any) -> list[Any]:
        isLoaded = gameState.getAgentState(self.index).numCarrying >= LOAD
        return self.border if isLoaded else list(self.getFood(gameState).asList())


class Defender(Walker):
    def targets(self, gameState: Any) -> list[Any]:
        invaders = [it.getPosition() for it in self.sighted(gameState) if it.isPacman]
        return invaders or self.border[len(self.border) // 2 :][:1]
