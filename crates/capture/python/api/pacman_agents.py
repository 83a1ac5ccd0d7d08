"""Classic Pac-Man's simplest players."""

import random

import game
import util
from game import Agent, Directions

MYPY = False
if MYPY:
    from typing import Any


def score_evaluation(state):
    # type: (Any) -> Any
    return state.get_score()


class LeftTurnAgent(Agent):
    def get_action(self, state):
        # type: (Any) -> Any
        ahead = state.get_pacman_state().get_direction().replace("Stop", "North")
        turns = (
            Directions.LEFT[ahead],
            ahead,
            Directions.RIGHT[ahead],
            Directions.REVERSE[ahead],
        )
        legal = state.get_legal_pacman_actions()
        return next((turn for turn in turns if turn in legal), Directions.STOP)


class GreedyAgent(Agent):
    def __init__(self, eval_fn="score_evaluation"):
        # type: (str) -> None
        self.evaluation_function = self.evaluationFunction = util.lookup(
            eval_fn, globals()
        )

    def get_action(self, state):
        # type: (Any) -> Any
        moves = [
            move for move in state.get_legal_pacman_actions() if move != Directions.STOP
        ]
        values = [
            self.evaluation_function(state.generate_successor(0, move))
            for move in moves
        ]
        return random.choice(
            [move for move, value in zip(moves, values) if value == max(values)]
        )
