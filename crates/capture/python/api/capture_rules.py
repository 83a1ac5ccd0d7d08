"""One move, for teams that look ahead. The referee itself never runs this."""

from __future__ import annotations

import itertools
from typing import Any, Iterator, Sequence

from game import Actions, AgentState, Configuration, GameStateData

MIN_FOOD = 2
SCARED_TIME = 40
# The host sets it.
IS_BERKELEY = False


def is_red_capsule(pos: Sequence[int], width: int) -> bool:
    return pos[0] < width // 2 + IS_BERKELEY


def play(data: GameStateData, index: int, action: str) -> None:
    """Changes the data, but not the grid of dots that it shares with its parent."""
    step_and_eat(data, index, action)
    collide(data, index)
    run_timer(data.agent_states[index])
    data.score += data.score_change
    data._agent_moved = index
    data.timeleft -= 1


def step_and_eat(data: GameStateData, index: int, action: str) -> None:
    agent, layout = data.agent_states[index], data.layout
    if agent.configuration is None:
        raise AttributeError(f"agent {index} is out of sight, so it cannot be moved")
    (x, y), facing = agent.configuration.pos, agent.configuration.direction
    step = Actions._directions.get(action) if isinstance(action, str) else None
    if step is None or layout.walls.data[int(x + step[0])][int(y + step[1])]:
        raise ValueError(f"Illegal action {action}")
    x, y = float(x + step[0]), float(y + step[1])
    agent.configuration = Configuration((x, y), facing if action == "Stop" else action)
    eats = agent.is_pacman = (x < layout.width // 2) == bool(index % 2)
    if not eats and agent.num_carrying:
        _deposit(data, index)
        eats = IS_BERKELEY and data.agent_states[3].is_pacman
    if eats:
        _eat(data, index, int(x), int(y))


def run_timer(agent: AgentState) -> None:
    if agent.scared_timer > 0:
        agent.scared_timer -= 1


def _deposit(data: GameStateData, index: int) -> None:
    agent = data.agent_states[index]
    data.score_change = -agent.num_carrying if index % 2 else agent.num_carrying
    agent.num_returned, agent.num_carrying = agent.num_returned + agent.num_carrying, 0
    returned = sum(member.num_returned for member in data.agent_states[index % 2 :: 2])
    data._win = returned >= (data.layout.total_food + (not IS_BERKELEY)) // 2 - MIN_FOOD


def _eat(data: GameStateData, index: int, x: int, y: int) -> None:
    if data.food.data[x][y]:
        data.food = data.food.copy()
        data.food[x][y], data._food_eaten = False, (x, y)
        team = data.agent_states[index % 2 :: 2]
        next(
            member for member in team if member.get_position() == (x, y)
        ).num_carrying += 1
    if (x, y) in data.capsules and is_red_capsule((x, y), data.layout.width) == bool(
        index % 2
    ):
        data.capsules.remove((x, y))
        data._capsule_eaten = (x, y)
        for opponent in data.agent_states[1 - index % 2 :: 2]:
            opponent.scared_timer = SCARED_TIME


def collide(data: GameStateData, index: int) -> None:
    agent = data.agent_states[index]
    is_pacman = agent.is_pacman
    for other in data.agent_states[1 - index % 2 :: 2]:
        if (
            other.is_pacman == is_pacman
            or other.get_position() != agent.configuration.pos
        ):
            continue
        pacman, ghost = (agent, other) if is_pacman else (other, agent)
        loser = ghost if ghost.scared_timer > 0 else pacman
        if loser is pacman and pacman.num_carrying:
            _scatter(data, pacman)
        loser.configuration, loser.is_pacman, loser.scared_timer = loser.start, False, 0


def _scan(origin: tuple[int, int], radius: int) -> Iterator[tuple[int, int]]:
    """The plane around `origin`, breadth first and through walls."""
    queue, seen = [origin], {origin}
    for x, y in itertools.islice(queue, (2 * radius + 1) ** 2):
        yield x, y
        for cell in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            if cell not in seen:
                seen.add(cell)
                queue.append(cell)


def _scatter(data: GameStateData, pacman: AgentState) -> None:
    layout: Any = data.layout
    x, y = map(int, pacman.configuration.pos)
    half = layout.width // 2
    columns = range(half) if x < half else range(half, layout.width)
    taken = {agent.get_position() for agent in data.agent_states}.union(data.capsules)
    free = (
        (x, y)
        for x, y in _scan((x, y), max(layout.width, layout.height))
        if x in columns and 0 <= y < layout.height
        if not (layout.walls[x][y] or data.food[x][y] or (x, y) in taken)
    )
    dropped = list(itertools.islice(free, pacman.num_carrying))
    data.food, data._food_added = data.food.copy(), (data._food_added or []) + dropped
    for x, y in dropped:
        data.food[x][y] = True
    pacman.num_carrying = 0
