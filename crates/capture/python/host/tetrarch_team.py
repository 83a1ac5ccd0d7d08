"""One team's agents, and the states that they are shown."""

from __future__ import annotations

import importlib.util
import inspect
import os
import random
import sys
from typing import Any

from tetrarch_modules import CachingLoader, Importer

HOOKS = ("create_team", "register_initial_state", "observation_function", "get_action")
MAX_NOTED_CELLS = 400


class InvalidTeam(Exception):
    """The file does not keep to the contest's interface."""


def is_camel_case(file: str | None) -> bool:
    """Tells a team's spelling by the hooks that it defines."""
    if file is None:
        return True
    with open(file, "rb") as source:
        text = source.read()
    for camel, snake in (
        (b"def createTeam", b"def create_team"),
        (b"createTeam", b"create_team"),
    ):
        if (camel in text) != (snake in text):
            return camel in text
    return text.count(b"chooseAction") >= text.count(b"choose_action")


class Team:
    def __init__(self, config: dict[str, Any], rules: str) -> None:
        self.file: str | None = config["file"]
        self.options: dict[str, Any] = config["options"]
        self.keeps_agents: bool = config["keep"]
        self.rules = rules
        folder = self.file and os.path.dirname(self.file)
        self.importer = Importer(config["api"], folder, is_camel_case(self.file))
        sys.meta_path.insert(0, self.importer)
        sys.path[:0] = [folder] if folder else []
        sys.argv = [self.file or "baseline"]
        self.spell = {name: self.importer.spell(name) for name in HOOKS}
        # By index. An agent's index is fixed, so each colour has a pair of its own.
        self.agents: dict[int, Any] = {}
        self.load()
        try:
            inspect.signature(self.create).bind(0, 2, True, **self.options)
        except TypeError as error:
            raise InvalidTeam(
                f"{self.spell['create_team']} does not fit its options: {error}"
            ) from None

    def load(self) -> None:
        self.importer.forget()
        self.observer = self.importer.load("capture_observer").Observer(self.rules)
        if self.file is None:
            module = self.importer.load("baseline_team")
        else:
            name = os.path.splitext(os.path.basename(self.file))[0]
            # A team's file may be named like one of the modules that it imports.
            name = (
                "team_" + name
                if name in sys.modules or name in self.importer.ours
                else name
            )
            loader = CachingLoader(name, self.file)
            spec: Any = importlib.util.spec_from_loader(name, loader)
            module = sys.modules[name] = importlib.util.module_from_spec(spec)
            self.importer.loaded.add(name)
            loader.exec_module(module)
        self.create: Any = getattr(module, self.spell["create_team"], None)
        if not callable(self.create):
            raise InvalidTeam("it has no function createTeam or create_team")

    def new_game(self, is_red: bool, seed: int) -> None:
        random.seed(seed)
        if not self.keeps_agents:
            self.agents.clear()
            self.load()
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(seed)
        first = 0 if is_red else 1
        if first not in self.agents:
            agents = self.create(first, first + 2, is_red, **self.options)
            if not isinstance(agents, (list, tuple)) or len(agents) != 2:
                raise InvalidTeam(f"{self.spell['create_team']} must return two agents")
            self.agents[first], self.agents[first + 2] = agents
        self.displays = self.importer.load("capture_agents")
        self.displays._drawing.clear()

    def brief(self, seat: int, observation: dict[str, Any], is_final: bool) -> None:
        hook = "final" if is_final else self.spell["register_initial_state"]
        if hasattr(self.agents[seat], hook):
            getattr(self.agents[seat], hook)(self.observer.state(observation))

    def act(self, seat: int, observation: dict[str, Any]) -> Any:
        agent = self.agents[seat]
        state = self.observer.state(observation)
        observe = getattr(agent, self.spell["observation_function"], None)
        return getattr(agent, self.spell["get_action"])(
            observe(state) if observe else state
        )

    def notes(self) -> dict[str, Any]:
        """What it has drawn. What is no cell or no number is left out, and is no fault."""
        notes: dict[str, Any] = {}
        if self.displays._drawing:
            marks = (_entry(*mark) for mark in self.displays._drawing.values())
            notes["drawing"] = [mark for mark in marks if mark][-MAX_NOTED_CELLS:]
        if self.displays._beliefs:
            notes["beliefs"] = [
                _likeliest(belief) for belief in self.displays._beliefs[:4]
            ]
            self.displays._beliefs.clear()
        return notes


def _entry(cell: Any, numbers: Any) -> list[float]:
    """[x, y, ...numbers], or nothing."""
    try:
        x, y = cell
        return [
            int(x),
            int(y),
            *(round(float(number) * 1000) / 1000 for number in numbers[:3]),
        ]
    except (TypeError, ValueError, OverflowError):
        return []


def _likeliest(belief: Any) -> list[list[float]]:
    probabilities = belief.items() if isinstance(belief, dict) else ()
    entries = (_entry(cell, [probability]) for cell, probability in probabilities)
    likely = [entry for entry in entries if entry and entry[2] > 0]
    return sorted(likely, key=lambda entry: -entry[2])[:MAX_NOTED_CELLS]
