"""Turning the referee's observations into states."""

import capture
from game import AgentState, Configuration, Grid, _Original
from layout import Layout

MYPY = False
if MYPY:
    from typing import Any


class Observer:
    """Each state shares nothing with another that a team could change."""

    def __init__(self):
        # type: () -> None
        self.seen = {}  # type: dict[str, Any]

    def update(self, changes):
        # type: (dict[str, Any]) -> None
        """Takes the fields that differ from those of the game's last observation."""
        self.seen.update(changes)
        if "layout" in changes:
            self.layout = Layout([str(row) for row in changes["layout"]])
            self.layout.walls = _Original(self.layout.walls).lend()
            self.layout.food = _Original(self.layout.food).lend()
            capture.TOTAL_FOOD = self.layout.total_food
        if "food" in changes:
            food = Grid(self.layout.width, self.layout.height)
            for x, y in changes["food"]:
                food.data[x][y] = True
            self.food = _Original(food)
        if "capsules" in changes:
            self.capsules = [
                pos for pos in self.layout.capsules if list(pos) in changes["capsules"]
            ]

    def state(self):
        # type: () -> capture.GameState
        seen = self.seen
        state = capture.GameState()
        data = state.data
        data.layout = self.layout.deep_copy()
        data.food = self.food.lend()
        data.capsules = self.capsules[:]
        data.agent_states = self.agents()
        data.score = seen["score"]
        data.timeleft = seen["moves_left"]
        data._win = seen["over"]
        data._agent_moved = seen["last_agent"]
        if seen["food_eaten"]:
            data._food_eaten = tuple(seen["food_eaten"])
        if seen["capsule_eaten"]:
            data._capsule_eaten = tuple(seen["capsule_eaten"])
        if seen["food_dropped"]:
            data._food_added = [(x, y) for x, y in seen["food_dropped"]]
        if seen["sonar"]:
            state.agent_distances = seen["sonar"][:]
            state._observer = seen["agent"]
        return state

    def agents(self):
        # type: () -> list[AgentState]
        seen, agents = self.seen, []
        for (_, start), pos, facing, is_pacman, scared, carrying, returned in zip(
            self.layout.agent_positions,
            seen["pos"],
            seen["facing"],
            seen["pacman"],
            seen["scared"],
            seen["carrying"],
            seen["returned"],
        ):
            agent = AgentState(Configuration(start, "Stop"), is_pacman)
            if pos is None:
                agent.configuration = None
            elif facing != "Stop":
                # In the contest, coordinates are floats once an agent has moved.
                agent.configuration = Configuration(
                    (pos[0] + 0.0, pos[1] + 0.0), str(facing)
                )
            agent.scared_timer = scared
            agent.num_carrying = carrying
            agent.num_returned = returned
            agents.append(agent)
        return agents
