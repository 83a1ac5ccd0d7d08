"""A team that checks the contest's interface from the inside. It forfeits if anything is amiss."""

import gzip
import json
import random
import sys

import capture
import distanceCalculator
import layout
import util
from captureAgents import CaptureAgent
from game import Actions, Directions, Grid

ACTIONS = ["North", "South", "East", "West", "Stop"]
if sys.version_info[0] == 2:  # noqa: UP036
    ACTIONS = ["West", "Stop", "East", "North", "South"]


def createTeam(firstIndex, secondIndex, isRed, traces=""):
    check_util()
    for path in filter(None, traces.split(";")):
        check_rules(path)
    return [Checker(firstIndex), Checker(secondIndex)]


def check_rules(path):
    with (gzip.open if path.endswith(".gz") else open)(path) as lines:
        moves = list(map(json.loads, lines))
    header = moves.pop(0)
    state = capture.GameState()
    state.initialize(layout.Layout(header["layout"]), 4)
    state.data.timeleft = header["move_limit"]
    for number, move in enumerate(moves, 1):
        parent, before = state, state.deepCopy()
        state = parent.generateSuccessor(
            agentIndex=move["agent"], action=move["action"]
        )
        assert parent == before and hash(parent) == hash(before)
        agents = state.data.agentStates
        seen = [
            state.makeObservation(1 - index % 2).getAgentPosition(index)
            for index in range(4)
        ]
        found = {
            "pos": [list(state.getAgentPosition(index=index)) for index in range(4)],
            "facing": [agent.getDirection() for agent in agents],
            "pacman": [agent.isPacman for agent in agents],
            "scared": [agent.scaredTimer for agent in agents],
            "carrying": [agent.numCarrying for agent in agents],
            "returned": [agent.numReturned for agent in agents],
            "visible": [pos is not None for pos in seen],
            "score": state.getScore(),
            "food_dropped": [list(cell) for cell in state.data._foodAdded or []],
            "over": state.isOver() or state.data.timeleft == 0,
        }
        assert found == {key: move[key] for key in found}, (path, number, found)


def check_util():
    counter = util.Counter({"a": 1, "b": 3})
    assert (
        counter["c"] == 0
        and counter.argMax() == "b"
        and util.Counter().argMax() is None
    )
    assert counter.sortedKeys() == ["b", "a", "c"] and counter * {"b": 2, "d": 5} == 6
    assert (counter + counter)["b"] == 6 and (counter - util.Counter(d=1))["d"] == -1
    assert util.normalize(counter)["b"] == 0.75 and counter.totalCount() == 4
    assert util.sample(counter) in "ab" and util.nSample([0, 1], "xy", 2) == ["y", "y"]
    assert (
        util.nearestPoint((1.5, 2.2)) == (2, 2)
        and util.manhattanDistance((0, 0), (2, 3)) == 5
    )
    queue, stack, heap = util.Queue(), util.Stack(), util.PriorityQueue()
    for item in "abc":
        queue.push(item)
        stack.push(item)
        heap.push(item, 5)
    heap.update("c", 1)
    heap.update("a", 9)
    assert (queue.pop(), stack.pop(), [heap.pop() for _ in "abc"]) == (
        "a",
        "c",
        ["c", "a", "b"],
    )
    assert heap.isEmpty() and Directions.LEFT["North"] == "West"
    assert Actions.getSuccessor((1, 1), "North") == (1, 2)
    grid = Grid(2, 3)
    grid[1][0] = grid[0][2] = True
    assert (
        grid.asList() == [(0, 2), (1, 0)]
        and grid.count(False) == 4
        and grid.copy() == grid
    )


class Checker(CaptureAgent):
    def registerInitialState(self, gameState):
        assert gameState.getAgentDistances() == [] and gameState.data.timeleft == 200
        self.starts = [gameState.getAgentPosition(index) for index in range(4)]
        assert self.starts == [
            gameState.getInitialAgentPosition(index) for index in range(4)
        ]
        distancer = distanceCalculator.Distancer(gameState.data.layout)
        assert distancer.getDistance((1, 3), (1, 5)) == 2
        CaptureAgent.registerInitialState(self, gameState)
        assert self.getMazeDistance(pos1=(1, 3), pos2=(1.0, 5.0)) == 12
        assert self.agentsOnTeam == [self.index % 2, self.index % 2 + 2]
        self.moves = 0

    def chooseAction(self, gameState):
        here, walls = gameState.getAgentPosition(self.index), gameState.getWalls()
        exact = gameState.getAgentState(self.index).getPosition()
        assert isinstance(here[0], int) and (
            here == self.starts[self.index] or exact[0].is_integer()
        )
        assert (
            self.getCurrentObservation() is gameState
            and len(self.observationHistory) == self.moves + 1
        )
        assert (self.getPreviousObservation() is None) == (self.moves == 0)
        for index, reading in enumerate(gameState.getAgentDistances()):
            pos = gameState.getAgentPosition(index)
            if pos:
                assert (
                    gameState.getDistanceProb(
                        util.manhattanDistance(here, pos), reading
                    )
                    == 1.0 / 13
                )
            else:
                assert index in self.getOpponents(gameState)
        assert all(
            gameState.isRed(dot) != self.red for dot in self.getFood(gameState).asList()
        )
        actions = gameState.getLegalActions(self.index)
        assert actions == [it for it in ACTIONS if it in actions]
        facing = gameState.getAgentState(self.index).getDirection()
        assert type(facing) is type(gameState.data.layout.layoutText[0]) is str
        # What it does to its copy must not last, nor reach its other copies.
        twin, dots = gameState.deepCopy(), self.getFood(gameState)
        before = dots.asList()
        del dots.asList()[:]
        self.getFood(gameState)[before[0][0]][before[0][1]] = False
        assert not walls[here[0]][here[1]] and gameState.data.food.count() > 0
        walls[here[0]][here[1]] = True
        gameState.data.food.data[:] = Grid(walls.width, walls.height).data
        assert dots.asList() == before == self.getFood(twin).asList()
        assert "Stop" in twin.getLegalActions(self.index)
        assert "Stop" not in gameState.getLegalActions(self.index)
        assert self.getFood(gameState).count() == 0
        self.moves += 1
        return random.choice(actions)

    def final(self, gameState):
        assert self.moves == 50 and gameState.isOver()
        assert all(gameState.getAgentPosition(index) for index in range(4))
