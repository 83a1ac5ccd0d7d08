"""One team's agents, and the states that they are shown."""

import os
import random
import sys

from tetrarch_modules import Importer
from tetrarch_spelling import is_camel_case

MYPY = False
if MYPY:
    from typing import Any


HOOKS = ("create_team", "register_initial_state", "observation_function", "get_action")
MAX_NOTED_CELLS = 400


class InvalidTeam(Exception):
    """The file does not keep to the contest's interface."""


class Alarm(Exception):
    """The move has taken too long. As in the contest, a team can catch it and play on."""


def misfit(function, options):
    # type: (Any, dict[str, Any]) -> str | None
    """Why it cannot take three arguments and these options. `inspect` is too slow to import."""
    if type(function) is not type(misfit):
        return None
    code = function.__code__
    takes_any_number, takes_any_name = code.co_flags & 4, code.co_flags & 8
    if code.co_argcount < 3 and not takes_any_number:
        return "it must take two indices and a colour"
    names = code.co_varnames[
        3 : code.co_argcount + getattr(code, "co_kwonlyargcount", 0)
    ]
    required = code.co_varnames[3 : code.co_argcount - len(function.__defaults__ or ())]
    causes = [
        "it takes no " + name
        for name in sorted(options)
        if not (name in names or takes_any_name)
    ]
    causes += ["it needs " + name for name in required if name not in options]
    return causes[0] if causes else None


class Team(object):
    def __init__(self, config, rules):
        # type: (dict[str, Any], str) -> None
        self.file = config["file"]  # type: str | None
        self.options = config["options"]  # type: dict[str, Any]
        self.keeps_agents = config["keep"]  # type: bool
        folder = self.file and os.path.dirname(self.file)
        self.importer = Importer(config["api"], folder, True, rules)
        # By index. An agent's index is fixed, so each colour has a pair of its own.
        self.agents = {}  # type: dict[int, Any]
        self.observer = None  # type: Any

    def start(self):
        # type: () -> None
        if self.file:
            with open(self.file, "rb") as source:
                self.importer.is_camel = is_camel_case(source.read())
            sys.path.insert(0, os.path.dirname(self.file))
        sys.meta_path.insert(0, self.importer)
        sys.argv = [self.file or "baseline"]
        self.spell = {name: self.importer.spell(name) for name in HOOKS}
        self.load()
        cause = misfit(self.create, self.options)
        if cause:
            raise InvalidTeam(
                "{} does not fit its options: {}".format(
                    self.spell["create_team"], cause
                )
            )

    def load(self):
        # type: () -> None
        self.importer.forget()
        self.observer = self.importer.load("capture_observer").Observer()
        if self.file is None:
            module = self.importer.load("baseline_team")
        else:
            name = os.path.splitext(os.path.basename(self.file))[0]
            # A team's file may be named like one of the modules that it imports.
            is_taken = name in sys.modules or name in self.importer.ours
            module = self.importer.run_file(
                "team_" + name if is_taken else name, self.file
            )
        self.create = getattr(module, self.spell["create_team"], None)  # type: Any
        if not callable(self.create):
            raise InvalidTeam("it has no function createTeam or create_team")

    def new_game(self, is_red, seed):
        # type: (bool, int) -> None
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
                raise InvalidTeam(self.spell["create_team"] + " must return two agents")
            self.agents[first], self.agents[first + 2] = agents
        self.displays = self.importer.load("capture_graphics_display")
        self.displays._drawing.clear()

    def brief(self, seat, observation, is_final):
        # type: (int, dict[str, Any], bool) -> None
        self.observer.update(observation)
        hook = "final" if is_final else self.spell["register_initial_state"]
        if hasattr(self.agents[seat], hook):
            getattr(self.agents[seat], hook)(self.observer.state())

    def act(self, seat, observation):
        # type: (int, dict[str, Any]) -> Any
        agent = self.agents[seat]
        self.observer.update(observation)
        state = self.observer.state()
        observe = getattr(agent, self.spell["observation_function"], None)
        return getattr(agent, self.spell["get_action"])(
            observe(state) if observe else state
        )

    def has_hidden_opponent(self):
        # type: () -> bool
        return bool(self.observer) and None in self.observer.seen.get("pos", ())

    def notes(self):
        # type: () -> dict[str, Any]
        """What it has drawn. What is no cell or no number is left out, and is no fault."""
        notes = {}  # type: dict[str, Any]
        if self.displays._drawing:
            marks = (_entry(*mark) for mark in self.displays._drawing.values())
            notes["drawing"] = [mark for mark in marks if mark][-MAX_NOTED_CELLS:]
        if self.displays._beliefs:
            notes["beliefs"] = [
                _likeliest(belief) for belief in self.displays._beliefs[:4]
            ]
            del self.displays._beliefs[:]
        return notes


def _entry(cell, numbers):
    # type: (Any, Any) -> list[float]
    """[x, y, ...numbers], or nothing."""
    try:
        x, y = cell
        return [int(x), int(y)] + [
            round(float(number) * 1000) / 1000.0 for number in numbers[:3]
        ]
    except (TypeError, ValueError, OverflowError):
        return []


def _likeliest(belief):
    # type: (Any) -> list[list[float]]
    probabilities = belief.items() if isinstance(belief, dict) else ()
    entries = (_entry(cell, [probability]) for cell, probability in probabilities)
    likely = [entry for entry in entries if entry and entry[2] > 0]
    return sorted(likely, key=lambda entry: -entry[2])[:MAX_NOTED_CELLS]
