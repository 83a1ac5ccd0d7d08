"""Classic Pac-Man's ghosts."""

import random

import util
from capture_geometry import manhattan_distance
from game import Actions, Agent, Directions
from tetrarch_lazy import LazyModule

MYPY = False
if MYPY:
    from typing import Any

contest = LazyModule("contest")


class GhostAgent(Agent):
    def get_action(self, state):
        # type: (Any) -> Any
        chances = self.get_distribution(state)
        return util.choose_from_distribution(chances) if chances else Directions.STOP

    def get_distribution(self, state):
        # type: (Any) -> util.Counter
        raise NotImplementedError("get_distribution has not been written")


class RandomGhost(GhostAgent):
    def get_distribution(self, state):
        # type: (Any) -> util.Counter
        legal = state.get_legal_actions(self.index)
        return util.Counter({action: 1.0 / len(legal) for action in legal})


class DirectionalGhost(RandomGhost):
    """Mostly runs at Pac-Man, or away while it is scared."""

    def __init__(self, index, prob_attack=0.8, prob_scaredFlee=0.8):
        # type: (int, float, float) -> None
        self.index = index
        self.prob_attack, self.prob_scaredFlee = prob_attack, prob_scaredFlee

    def get_distribution(self, state):
        # type: (Any) -> util.Counter
        ghost, chances = (
            state.get_ghost_state(self.index),
            RandomGhost.get_distribution(self, state),
        )
        speed, choose, purpose = (
            (0.5, max, self.prob_scaredFlee)
            if ghost.scared_timer
            else (1, min, self.prob_attack)
        )
        gaps = {}
        for action in chances:
            after = ghost.configuration.generate_successor(
                Actions.direction_to_vector(action, speed)
            )
            gaps[action] = manhattan_distance(after.pos, state.get_pacman_position())
        best = [action for action in gaps if gaps[action] == choose(gaps.values())]
        for action in chances:
            chances[action] = chances[action] * (1 - purpose) + (
                action in best
            ) * purpose / len(best)
        return chances
