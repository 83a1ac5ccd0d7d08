"""What a team imports: the contest's modules in its own spelling, and the files beside it."""

from __future__ import annotations

import importlib
import linecache
import os
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Sequence

# The team's own copy of one of these is used, if it has one. Ours win among the others.
REPLACEABLE = ("util", "baseline_team")
# One spelling has these in camel case, and everything else in snake case.
BOTH_SPELLINGS = ("util", "distance_calculator")
IRREGULAR = {
    "compute_noisy_distance": "noisyDistance",
    "make_half_grid": "halfGrid",
    **{name: name for name in ("f_code", "co_name", "tetrarch_distances", "table_for")},
}
# Not the keys of an observation, which are the referee's.
SNAKE_CASE = re.compile(r"(?<!seen\[\")\b_?[a-z][a-z0-9]*(?:_[a-z0-9]+)+\b")


def camel(text: str) -> str:
    """Respells every name in a text. Our modules are written once, in snake case."""

    def to_camel_case(match: re.Match[str]) -> str:
        name = match.group()
        return IRREGULAR.get(name) or re.sub(
            r"(?<=.)_(.)", lambda it: it.group(1).upper(), name
        )

    return SNAKE_CASE.sub(to_camel_case, text)


def add_camel_names(holder: Any) -> None:
    for name, value in list(vars(holder).items()):
        if isinstance(value, type) and value.__module__ == holder.__name__:
            add_camel_names(value)
        if callable(value) and not name.startswith("_"):
            setattr(holder, camel(name), value)


class CachingLoader(SourceFileLoader):
    """Compiles a team's file once, though it runs afresh for each game."""

    compiled: dict[str, CodeType | None] = {}  # noqa: RUF012

    def get_code(self, fullname: str) -> CodeType | None:
        if self.path not in self.compiled:
            self.compiled[self.path] = super().get_code(fullname)
        return self.compiled[self.path]


class Importer:
    """Finds and loads modules for one team, ahead of Python's own finders."""

    def __init__(
        self, sources: dict[str, str], folder: str | None, is_camel: bool
    ) -> None:
        self.sources = sources
        self.folder = folder
        self.is_camel = is_camel
        self.ours = {spelt: name for name in sources for spelt in (name, camel(name))}
        self.compiled: dict[str, CodeType] = {}
        self.loaded: set[str] = set()

    def spell(self, name: str) -> str:
        return camel(name) if self.is_camel else name

    def load(self, name: str) -> Any:
        return importlib.import_module(self.spell(name))

    def forget(self) -> None:
        """Makes the next import of each of the team's modules, and of ours, run it again."""
        for name in self.loaded:
            sys.modules.pop(name, None)
        self.loaded.clear()

    def own_file(self, name: str) -> str | None:
        path = self.folder and os.path.join(self.folder, name + ".py")
        return path if path and os.path.isfile(path) else None

    def is_own(self, path: str | None) -> bool:
        """Whether a file is the team's. A virtual environment in its folder is not."""
        if not (
            path and self.folder and path.startswith(os.path.join(self.folder, ""))
        ):
            return False
        return path.endswith(".py") and "-packages" not in path[len(self.folder) :]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, bare = name.rpartition(".")
        loader: Any = self
        spec = ModuleSpec(name, loader, is_package=name == "contest")
        is_ours = package in ("", "contest") and bare in self.ours
        is_replaced = is_ours and self.ours[bare] in REPLACEABLE and self.own_file(bare)
        if name == "contest":
            spec.submodule_search_locations = self.contest_folders()
        elif not is_ours or (is_replaced and not package):
            found = PathFinder.find_spec(name, path)
            if not (found and found.origin and self.is_own(found.origin)):
                return None
            spec = found
            spec.loader = CachingLoader(name, found.origin)
        self.loaded.add(name)
        return spec

    def contest_folders(self) -> list[str]:
        """The team's folder, and the checkout's package if the team lies within one."""
        if not self.folder:
            return []
        above, marker, _ = os.path.join(self.folder, "").rpartition(
            f"{os.sep}contest{os.sep}"
        )
        return [self.folder, above + marker] if marker else [self.folder]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        bare = name.rpartition(".")[2]
        if name == "contest":
            return
        source = self.ours[bare]
        is_replaced = source in REPLACEABLE and self.own_file(bare)
        canonical = bare if is_replaced else self.spell(source)
        if name != canonical:
            # Every way of naming a module must give the same classes.
            sys.modules[name] = importlib.import_module(canonical)
            return
        if source not in self.compiled:
            text = self.spell(self.sources[source])
            file = f"tetrarch/{name}.py"
            linecache.cache[file] = (len(text), None, text.splitlines(True), file)
            self.compiled[source] = compile(text, file, "exec")
        exec(self.compiled[source], vars(module))  # noqa: S102
        if not self.is_camel and source in BOTH_SPELLINGS:
            add_camel_names(module)
