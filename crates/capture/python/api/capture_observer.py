"""Turning the referee's observations into states."""

from __future__ import annotations

from typing import Any

import capture
import capture_rules
from game import AgentState, Configuration, Grid
from layout import Layout


class Observer:
    """Each state shares nothing with another that a team could change."""

    layout: Layout | None = None
    dots: list[list[int]] | None = None

    def __init__(self, rules: str) -> None:
        capture_rules.IS_BERKELEY = rules == "berkeley"

    def state(self, seen: dict[str, Any]) -> capture.GameState:
        if self.layout is None or self.layout.layout_text != seen["layout"]:
            self.layout = Layout(seen["layout"])
            self.dots = None
            self.starts = [
                Configuration(pos, "Stop") for _, pos in self.layout.agent_positions
            ]
            capture.TOTAL_FOOD = self.layout.total_food
        if self.dots != seen["food"]:
            self.dots = seen["food"]
            self.food = Grid(self.layout.width, self.layout.height)
            for x, y in seen["food"]:
                self.food.data[x][y] = True

        state = capture.GameState()
        data = state.data
        data.layout = self.layout.deep_copy()
        data.food = self.food.copy()
        data.capsules = [
            pos for pos in self.layout.capsules if list(pos) in seen["capsules"]
        ]
        data.agent_states = [self.agent(seen, index) for index in range(4)]
        data.score = seen["score"]
        data.timeleft = seen["moves_left"]
        data._win = seen["over"]
        data._agent_moved = seen["last_agent"]
        data._food_eaten = tuple(seen["food_eaten"] or ()) or None
        data._capsule_eaten = tuple(seen["capsule_eaten"] or ()) or None
        data._food_added = [(x, y) for x, y in seen["food_dropped"]] or None
        if seen["sonar"]:
            state.agent_distances = seen["sonar"]
            state._observer = seen["agent"]
        return state

    def agent(self, seen: dict[str, Any], index: int) -> AgentState:
        start = self.starts[index]
        pos = seen["pos"][index]
        facing = seen["facing"][index]
        agent = AgentState(Configuration(start.pos, "Stop"), seen["pacman"][index])
        if pos is None:
            agent.configuration = None
        elif facing != "Stop":
            # In the contest, coordinates are floats once an agent has moved.
            agent.configuration = Configuration((float(pos[0]), float(pos[1])), facing)
        agent.scared_timer = seen["scared"][index]
        agent.num_carrying = seen["carrying"][index]
        agent.num_returned = seen["returned"][index]
        return agent
