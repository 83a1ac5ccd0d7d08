"""A team that fetches one dot at a time, and idles unless its option says otherwise."""

import random

from captureAgents import CaptureAgent


def createTeam(firstIndex, secondIndex, isRed, effort):
    return [Fetcher(index, float(effort)) for index in (firstIndex, secondIndex)]


class Fetcher(CaptureAgent):
    def __init__(self, index, effort):
        super().__init__(index)
        self.effort = effort

    def chooseAction(self, gameState):
        if random.random() >= self.effort:
            return "Stop"
        targets = self.getFood(gameState).asList()
        if gameState.getAgentState(self.index).numCarrying:
            targets = [gameState.getInitialAgentPosition(self.index)]

        def distance(action):
            after = gameState.generateSuccessor(self.index, action)
            place = after.getAgentPosition(self.index)
            return min(self.getMazeDistance(place, it) for it in targets)

        return min(gameState.getLegalActions(self.index), key=distance)
