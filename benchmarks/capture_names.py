#!/usr/bin/env python3
"""Lists the public names of a contest's referee that a team cannot reach under Tetrarch.

The referee is not part of this project: check one out elsewhere, and give the folder of its
capture.py. It is parsed as Python 3, and never run.
"""

from __future__ import annotations

import argparse
import ast
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Scripts, the student's own file, and a library that one referee installs.
LEFT_OUT = {
    "replay",
    "unpack",
    "generatetournamentlayouts",
    "myteam",
    "init",
    "frozendict",
}
TEAM = """import importlib, inspect, json
from {baseline} import {create}
def has(owner, kind, name, parameters):
    if kind == "field":
        methods = [it for cls in owner.__mro__ for it in vars(cls).values() if inspect.isfunction(it)]
        return hasattr(owner, name) or any(name in it.__code__.co_names for it in methods)
    value = getattr(owner, name)
    if kind == "static" and not isinstance(inspect.getattr_static(owner, name), staticmethod):
        return False
    if kind == "parameters":
        inspect.signature(value).bind_partial(**dict.fromkeys(parameters))
    return True
for module, cls, kind, name, parameters in json.load(open("names.json")):
    try:
        owner = importlib.import_module(module)
        found = has(getattr(owner, cls) if cls else owner, kind, name, parameters)
    except (AttributeError, ImportError, TypeError):
        found = False
    if not found:
        print(kind, ".".join(filter(None, (module, cls, name))), *parameters, file=open("missing", "a"))
"""

# The class, if any, what is asked of the name, the name, and a function's parameters.
Name = tuple[str, str, str, list[str]]


def names_in(body: list[ast.stmt], cls: str = "") -> Iterator[Name]:
    for node in body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                yield cls, "name", alias.asname or alias.name.split(".")[0], []
        elif isinstance(node, ast.Assign):
            is_static = ast.unparse(node.value).startswith("staticmethod")
            for target in node.targets:
                yield cls, "static" if is_static else "name", ast.unparse(target), []
        elif isinstance(node, ast.FunctionDef):
            is_static = "staticmethod" in map(ast.unparse, node.decorator_list)
            yield cls, "static" if is_static else "name", node.name, []
            yield (
                cls,
                "parameters",
                node.name,
                [it.arg for it in node.args.args if it.arg != "self"],
            )
        elif isinstance(node, ast.ClassDef):
            yield "", "name", node.name, []
            yield from names_in(node.body, node.name)
            for it in ast.walk(node):
                if (
                    isinstance(it, ast.Attribute)
                    and isinstance(it.ctx, ast.Store)
                    and ast.unparse(it.value) == "self"
                ):
                    yield node.name, "field", it.attr, []


def is_wanted(name: str) -> bool:
    return name[0] not in "_*" and name.replace("_", "").lower() not in LEFT_OUT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("referee", type=Path, help="the folder of its capture.py")
    parser.add_argument(
        "--tetrarch", type=Path, default=ROOT / "target/release/tetrarch"
    )
    options = parser.parse_args()
    if not (options.referee / "capture.py").is_file():
        parser.error(f"{options.referee} has no capture.py")
    names = {
        json.dumps([file.stem, *name])
        for file in options.referee.glob("*.py")
        if is_wanted(file.stem)
        for name in names_in(ast.parse(file.read_bytes()).body)
        if is_wanted(name[2])
    }
    is_snake = "def get_legal_actions" in (options.referee / "capture.py").read_text()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "names.json").write_text(f"[{','.join(sorted(names))}]")
        (folder / "missing").touch()
        create = "create_team" if is_snake else "createTeam"
        (folder / "myTeam.py").write_text(
            TEAM.format(baseline="baselineTeam", create=create)
        )
        flags = ["--games=1", "--jobs=1", "--move-limit=4"]
        command = [options.tetrarch, "match", "capture", folder, "random", *flags]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        missing = sorted(set((folder / "missing").read_text().splitlines()))
    # The referees disagree on some parameters' names, so those are listed and are no failure.
    lacking = [line for line in missing if not line.startswith("parameters")]
    wanted = [name for name in names if json.loads(name)[2] != "parameters"]
    print(*missing, f"{len(lacking)} of {len(wanted)} names are missing", sep="\n")
    sys.exit(bool(lacking))


if __name__ == "__main__":
    main()
