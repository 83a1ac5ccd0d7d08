"""What a team imports: the contest's modules in its own spelling, and the files beside it."""

import os
import sys

from tetrarch_lazy import imported
from tetrarch_spelling import add_camel_names, camel, camel_name

if sys.version_info[0] >= 3:
    from importlib import machinery

MYPY = False
if MYPY:
    from typing import Any, Sequence


# The team's own copy of one of these is used, if it has one. Ours win among the others.
REPLACEABLE = (
    "util",
    "baseline_team",
    "pacman",
    "pacman_agents",
    "ghost_agents",
    "text_display",
    "maze_generator",
)
# No contest mixes the spellings in these modules' classes, whose methods teams override.
ONE_SPELLING = ("game", "capture", "capture_agents", "baseline_team")
OUR_FOLDER = "tetrarch/"


class Importer(object):
    """Finds and loads modules for one team, ahead of Python's own finders."""

    def __init__(self, sources, folder, is_camel, rules):
        # type: (dict[str, str], str | None, bool, str) -> None
        self.sources = sources
        self.folder = folder
        self.is_camel = is_camel
        self.rules = rules
        self.ours = {
            spelt: name for name in sources for spelt in (name, camel_name(name))
        }
        # By file. A module runs afresh for each game, but is compiled once.
        self.compiled = {}  # type: dict[str, Any]
        self.texts = {}  # type: dict[str, str]

    def spell(self, name):
        # type: (str) -> str
        return camel_name(name) if self.is_camel else name

    def load(self, name):
        # type: (str) -> Any
        return imported(self.spell(name))

    def forget(self):
        # type: () -> None
        """Makes the next import of each of the team's modules, and of ours, run it again."""
        for name, module in list(sys.modules.items()):
            if self.provides(name) or self.is_own(
                getattr(module, "__dict__", {}).get("__file__")
            ):
                del sys.modules[name]

    def own_file(self, name):
        # type: (str) -> str | None
        path = self.folder and os.path.join(self.folder, name + ".py")
        return path if path and os.path.isfile(path) else None

    def is_own(self, path):
        # type: (Any) -> bool
        """Whether a file is the team's. A virtual environment in its folder is not."""
        if not (
            self.folder
            and isinstance(path, str)
            and path.startswith(self.folder + os.sep)
        ):
            return False
        return (
            path.endswith((".py", ".pyc"))
            and "-packages" not in path[len(self.folder) :]
        )

    def is_replaced(self, bare):
        # type: (str) -> bool
        return self.ours[bare] in REPLACEABLE and bool(self.own_file(bare))

    def provides(self, name):
        # type: (str) -> bool
        package, _, bare = name.rpartition(".")
        if bare in self.ours:
            return package == "contest" or not (package or self.is_replaced(bare))
        return name == "contest"

    def contest_folders(self):
        # type: () -> list[str]
        """The team's folder, and the checkout's package if the team lies within one."""
        if not self.folder:
            return []
        above, marker, _ = (self.folder + os.sep).rpartition(
            os.sep + "contest" + os.sep
        )
        return [self.folder, above + marker] if marker else [self.folder]

    def run_file(self, name, path):
        # type: (str, str) -> Any
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = path
        self.run_own(module)
        return module

    def run_own(self, module):
        # type: (Any) -> None
        path = module.__file__
        if path not in self.compiled:
            with open(path, "rb") as source:
                self.compiled[path] = compile(source.read(), path, "exec")
        exec(self.compiled[path], vars(module))  # noqa: S102

    def run_ours(self, module):
        # type: (Any) -> None
        name = module.__name__
        if name == "contest":
            module.__path__ = self.contest_folders()
            return
        bare = name.rpartition(".")[2]
        source = self.ours[bare]
        canonical = bare if self.is_replaced(bare) else self.spell(source)
        if name != canonical:
            # Every way of naming a module must give the same classes.
            sys.modules[name] = imported(canonical)
            return
        file = OUR_FOLDER + name + ".py"
        if file not in self.compiled:
            text = self.sources[source]
            self.texts[file] = camel(text) if self.is_camel else text
            self.compiled[file] = compile(self.texts[file], file, "exec")
        if source == "capture_rules":
            module.RULES = self.rules
        exec(self.compiled[file], vars(module))  # noqa: S102
        if not self.is_camel:
            add_camel_names(module, source not in ONE_SPELLING)

    # Python 3 asks through the next three, and Python 2 through the last two.

    def find_spec(self, name, path, target=None):
        # type: (str, Sequence[str] | None, Any) -> Any
        if self.provides(name):
            loader = self  # type: Any
            return machinery.ModuleSpec(name, loader, is_package=name == "contest")
        spec = machinery.PathFinder.find_spec(name, path)  # type: Any
        if not (spec and self.is_own(spec.origin) and spec.origin.endswith(".py")):
            return None
        spec.loader.exec_module = self.run_own
        return spec

    def create_module(self, spec):
        # type: (Any) -> None
        return None

    exec_module = run_ours

    def find_module(self, name, path=None):
        # type: (str, Any) -> Any
        return self if self.provides(name) else None

    def load_module(self, name):
        # type: (str) -> Any
        if name not in sys.modules:
            sys.modules[name] = type(sys)(name)
            self.run_ours(sys.modules[name])
        return sys.modules[name]
