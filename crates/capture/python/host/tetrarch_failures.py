"""Explaining a team's exceptions. It is loaded only after one, since `traceback` is slow to import."""

import linecache
import os
import re
import sys
import traceback

from tetrarch_team import Alarm, InvalidTeam

MYPY = False
if MYPY:
    from typing import Any


PYTHON_2_SYNTAX = (
    r"(^|:)\s*(print|exec)\s+[^\s(=]|except\s[^(:]*,.*:|raise\s+\w+\s*,"
    r"|<>|`|lambda\s*\(|\bur[\"']|\b\d+L\b"
)
PYTHON_2_NAMES = (
    r"'(xrange|unicode|basestring|raw_input|reduce|cmp|long|iteritems|itervalues|iterkeys|has_key"
    r"|maxint|Queue|cPickle|cStringIO|StringIO|sets|Tkinter)'"
)
# What Python 3 says of a quotient, a view or an ordering that Python 2 allowed.
PYTHON_2_HABITS = (
    r"indices must be integers.*float|'float' object cannot be interpreted|non-integer.*randrange"
    r"|'(dict_keys|dict_values|dict_items|range|map|filter|zip)'|not supported between instances"
)
PACAI = (
    "imports pacai{}, the framework of UC Santa Cruz, which is not supported; "
    "installing it will not help"
)


def is_python_2(error):
    # type: (BaseException) -> bool
    if isinstance(error, SyntaxError):
        return isinstance(error, TabError) or bool(
            re.search(PYTHON_2_SYNTAX, error.text or "")
        )
    is_missing = isinstance(error, (NameError, AttributeError, ImportError))
    return is_missing and bool(re.search(PYTHON_2_NAMES, str(error)))


class Failure(object):
    """An exception, and the frames that it passed through."""

    def __init__(self, error, trace, importer):
        # type: (BaseException, Any, Any) -> None
        self.error, self.importer = error, importer
        for file, text in importer.texts.items():
            linecache.cache[file] = (len(text), None, text.splitlines(True), file)
        # Without the host's part.
        self.frames = [
            frame for frame in traceback.extract_tb(trace) if frame[0][0] != "<"
        ]

    def shorten(self, text):
        # type: (str) -> str
        folder = self.importer.folder
        return text.replace(folder + os.sep, "") if folder else text

    def traceback(self):
        # type: () -> str
        lines = ["Traceback (most recent call last):\n"] + traceback.format_list(
            self.frames
        )
        return self.shorten(
            "".join(
                lines + traceback.format_exception_only(type(self.error), self.error)
            )
        )

    def place(self):
        # type: () -> str
        """The last line that the student wrote, or failing that, the last in the team's folder."""
        places = [(frame[0], frame[1]) for frame in self.frames]
        if isinstance(self.error, SyntaxError):
            places.append((self.error.filename or "", self.error.lineno or 0))
        own = [place for place in places if self.importer.is_own(place[0])]
        written = [
            place
            for place in own
            if os.path.basename(place[0])[:-3] not in self.importer.ours
        ]
        return "".join(
            self.shorten(" in {}, line {}".format(*place))
            for place in (written or own)[-1:]
        )

    def cause(self):
        # type: () -> str
        error = self.error
        if isinstance(error, SyntaxError):
            file = self.shorten(error.filename or "")
            elsewhere = (
                ""
                if file in self.place()
                else " ({}, line {})".format(file, error.lineno)
            )
            return "{}: {}{}".format(type(error).__name__, error.msg, elsewhere)
        # Unlike str, this survives any exception, and any text under Python 2.
        text = "".join(traceback.format_exception_only(type(error), error))
        return self.shorten(text.strip())

    def describe(self, has_hidden_opponent):
        # type: (bool) -> str
        """What the team did, as words that can follow its name."""
        error, place, cause = self.error, self.place(), self.cause()
        is_python_3 = sys.version_info[0] >= 3
        missing = isinstance(error, ImportError) and re.search(
            r"No module named '?([\w.]+)", cause
        )
        if isinstance(error, InvalidTeam):
            return "is no team: {}".format(error)
        if isinstance(error, Alarm):
            return "was still thinking{} when its alarm rang (clocks=off allows any time)".format(
                place
            )
        if missing and missing.group(1).startswith("pacai"):
            return PACAI.format(place)
        if is_python_3 and is_python_2(error):
            return "seems to be written for Python 2{}, so try the option python=2: {}".format(
                place, cause
            )
        if missing:
            return (
                "needs the module {}{}, which is missing from {}; install it, or choose another interpreter with python=PATH"
            ).format(missing.group(1), place, sys.executable)
        advice = ""
        if is_python_3 and re.search(PYTHON_2_HABITS, cause):
            advice = "; if it was written for Python 2, try the option python=2"
        elif not is_python_3 and isinstance(error, SyntaxError):
            advice = "; if it was written for Python 3, try the option python=3"
        elif has_hidden_opponent and re.search("NoneType|out of sight", cause):
            advice = "; an opponent was out of sight, so if its course hides nothing, try --rules sight=full"
        return "raised an exception{}: {}{}".format(place, cause, advice)
