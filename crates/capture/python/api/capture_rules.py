"""One move, for teams that look ahead. The referee itself never runs this."""

import itertools

from game import Actions, AgentState, Configuration, GameStateData

MYPY = False
if MYPY:
    from typing import Any, Iterator, Sequence


MIN_FOOD = 2
# The host puts it there before this module runs.
_RULES = globals()["RULES"]  # type: str
# Further than any maze is wide.
_FULL_SIGHT = "10000"
_OPTIONS = dict(option.split("=") for option in _RULES.split(",")[1:])
IS_BERKELEY = _RULES.startswith("berkeley")
SIGHT_RANGE = int(_OPTIONS.get("sight", "5").replace("full", _FULL_SIGHT))
KILL_POINTS = int(_OPTIONS.get("kill", "0"))
DUMP_FOOD_ON_DEATH = _OPTIONS.get("drop") != "off"
SCARED_TIME = int(_OPTIONS.get("scared", "40"))


def is_red_capsule(pos, width):
    # type: (Sequence[int], int) -> bool
    return pos[0] < width // 2 + IS_BERKELEY


def step_and_eat(data, index, action):
    # type: (GameStateData, int, str) -> None
    """Changes the data, but not the grid of dots that it shares with its parent."""
    agent, layout = data.agent_states[index], data.layout
    if agent.configuration is None:
        raise AttributeError(
            "agent {} is out of sight, so it cannot be moved".format(index)
        )
    (x, y), facing = agent.configuration.pos, agent.configuration.direction
    step = Actions._directions.get(action) if action.__hash__ else None  # type: ignore[truthy-function]
    if step is None or layout.walls._columns[int(x + step[0])][int(y + step[1])]:
        raise ValueError("Illegal action {}".format(action))
    x, y = float(x + step[0]), float(y + step[1])
    agent.configuration = Configuration((x, y), facing if action == "Stop" else action)
    eats = agent.is_pacman = (x < layout.width // 2) == bool(index % 2)
    if not eats and agent.num_carrying:
        _deposit(data, index)
        eats = IS_BERKELEY and data.agent_states[3].is_pacman
    if eats:
        eat(data, index % 2, int(x), int(y))


def run_timer(agent):
    # type: (AgentState) -> None
    if agent.scared_timer > 0:
        agent.scared_timer -= 1


def _deposit(data, index):
    # type: (GameStateData, int) -> None
    agent = data.agent_states[index]
    data.score_change = -agent.num_carrying if index % 2 else agent.num_carrying
    agent.num_returned, agent.num_carrying = agent.num_returned + agent.num_carrying, 0
    returned = sum(member.num_returned for member in data.agent_states[index % 2 :: 2])
    data._win = returned >= (data.layout.total_food + (not IS_BERKELEY)) // 2 - MIN_FOOD


def eat(data, side, x, y):
    # type: (GameStateData, int, int, int) -> None
    """`side` is 0 for Red."""
    if data.food._columns[x][y]:
        data.food = data.food.copy()
        data.food[x][y], data._food_eaten = False, (x, y)
        for member in data.agent_states[side::2]:
            if member.get_position() == (x, y):
                member.num_carrying += 1
                break
    if (x, y) in data.capsules and is_red_capsule((x, y), data.layout.width) == bool(
        side
    ):
        data.capsules.remove((x, y))
        data._capsule_eaten = (x, y)
        for opponent in data.agent_states[1 - side :: 2]:
            opponent.scared_timer = SCARED_TIME


def collide(data, index):
    # type: (GameStateData, int) -> None
    agent = data.agent_states[index]
    is_pacman = agent.is_pacman
    for other in data.agent_states[1 - index % 2 :: 2]:
        if (
            other.is_pacman == is_pacman
            or other.configuration is None
            or other.configuration.pos != agent.configuration.pos
        ):
            continue
        pacman, ghost = (agent, other) if is_pacman else (other, agent)
        loser = ghost if ghost.scared_timer > 0 else pacman
        if loser is pacman:
            drop_dots(data, pacman)
        red_kills = (loser is agent) == bool(index % 2)
        data.score_change += KILL_POINTS if red_kills else -KILL_POINTS
        loser.configuration, loser.is_pacman, loser.scared_timer = loser.start, False, 0


def _scan(origin, radius):
    # type: (tuple[int, int], int) -> Iterator[tuple[int, int]]
    """The plane around `origin`, breadth first and through walls."""
    queue, seen = [origin], {origin}
    for x, y in itertools.islice(queue, (2 * radius + 1) ** 2):
        yield x, y
        for cell in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            if cell not in seen:
                seen.add(cell)
                queue.append(cell)


def drop_dots(data, pacman):
    # type: (GameStateData, AgentState) -> None
    if not (DUMP_FOOD_ON_DEATH and pacman.num_carrying):
        return
    layout = data.layout  # type: Any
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
