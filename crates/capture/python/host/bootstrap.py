"""Starts the host, whose modules come in the first line of input so that nothing is left on disk."""

import sys

MYPY = False
if MYPY:
    from typing import Any


if sys.version_info[:2] != (2, 7) and sys.version_info[:2] < (3, 7):
    sys.exit(
        "teams need Python 2.7, or 3.7 or later, and this is " + sys.version.split()[0]
    )
sys.path = [folder for folder in sys.path if folder]

import json

requests = getattr(sys.stdin, "buffer", sys.stdin)  # type: Any
config = json.loads(requests.readline().decode("utf-8"))


def load(name):
    # type: (str) -> Any
    if name not in sys.modules:
        sys.modules[name] = type(sys)(name)
        code = compile(config["host"][name], "<" + name + ">", "exec")
        exec(code, vars(sys.modules[name]))  # noqa: S102
    return sys.modules[name]


for part in ("lazy", "distances", "spelling", "modules", "team"):
    load("tetrarch_" + part)
load("tetrarch_host").serve(config, requests, load)
