"""Modules that a team may reach through ours, and that are too slow to import for every team."""

import sys

MYPY = False
if MYPY:
    from typing import Any


def imported(name):
    # type: (str) -> Any
    __import__(name)
    return sys.modules[name]


class LazyModule(object):
    def __init__(self, name):
        # type: (str) -> None
        self.__name__ = name

    def __getattr__(self, member):
        # type: (str) -> Any
        if member.startswith("__"):
            raise AttributeError(member)
        return getattr(imported(self.__name__), member)
