"""A team that uses the contest's other modules, under either Python, and forfeits if one is amiss."""

import copy
import pickle

import ghostAgents
import keyboardAgents
import layout
import mazeGenerator
import pacman
import pacmanAgents
import textDisplay
from baselineTeam import DefensiveReflexAgent, OffensiveReflexAgent
from capture import *
from captureAgents import *
from captureGraphicsDisplay import PacmanGraphics
from graphicsUtils import circle, formatColor, keys_pressed


def createTeam(firstIndex, secondIndex, isRed):
    check_helpers()
    check_classic_game()
    check_own_game()
    return [Borrower(firstIndex), keyboardAgents.KeyboardAgent(secondIndex)]


def check_helpers():
    assert time.clock() >= 0 and util.inspect.isclass(Grid) and traceback.format_exc
    assert nearestPoint((0.6, 1)) == (1, 1) and GameState.getDistanceProb(3, 9) > 0
    assert AgentRules.filterForAllowedActions(None, ["Stop"]) == ["Stop"]
    assert AgentRules.filterForAllowedActions(["Stop"]) == ["Stop"]
    assert formatColor(1, 0, 0.5) == "#ff007f" and not (
        circle((0, 0), 1) or keys_pressed()
    )
    random.seed(1)
    first, second = random.random(), random.random()
    random.seed(1)
    assert util.sample([1] * 100, range(100)) == int(100 * first)
    assert util.chooseFromDistribution([(second - 1e-9, "a"), (1e-8, "b")]) == "b"
    try:
        readCommand([])
    except NotImplementedError as error:
        assert "tetrarch match" in str(error)
    else:
        raise AssertionError("it ran the command line")


def check_classic_game():
    maze = layout.Layout(["%%%%%%%%%%", "%..P    G%", "%%%%%%%%%%"])
    maze.initializeVisibilityMatrix()
    assert maze.isVisibleFrom((8, 1), (3, 1), "East") and not maze.isVisibleFrom(
        (8, 1), (3, 1), "West"
    )
    ghosts, display = [ghostAgents.DirectionalGhost(1)], textDisplay.NullGraphics()
    game = pacman.ClassicGameRules().newGame(
        maze, pacmanAgents.GreedyAgent(), ghosts, display
    )
    game.run()
    assert game.state.isWin() and game.state.getScore() == 518


def check_own_game():
    maze = layout.Layout(mazeGenerator.generateMaze(5).split("\n"))
    assert reconstituteGrid(maze.food.packBits()) == maze.food
    agents = [
        OffensiveReflexAgent(0),
        RandomAgent(1),
        DefensiveReflexAgent(2),
        RandomAgent(3),
    ]
    game = CaptureRules().newGame(
        maze, agents, textDisplay.NullGraphics(), 40, True, False
    )
    game.run()
    assert (
        len(game.moveHistory) == 40
        and game.state.getAgentPosition(0) != agents[0].start
    )


class Borrower(CaptureAgent):
    def registerInitialState(self, gameState):
        CaptureAgent.registerInitialState(self, gameState)
        assert isinstance(self.display, PacmanGraphics)
        self.display.debugDraw([(1, 2)], (0, 1, 0))
        self.display.updateDistributions([{(1, 1): 1}])
        if sys.version_info[0] >= 3:
            assert mazeGenerator.generateMaze(23) == str(gameState.data.layout)

    def chooseAction(self, gameState):
        for twin in (
            copy.deepcopy(gameState),
            pickle.loads(pickle.dumps(gameState, 2)),
        ):
            assert twin == gameState and twin.getWalls() == gameState.getWalls()
        return "Stop"
