"""Speaks the JSON protocol for a team, and explains its failures."""

from __future__ import annotations

import gc
import io
import json
import os
import re
import signal
import sys
import traceback
from typing import Any, TextIO

from tetrarch_team import InvalidTeam, Team

PYTHON_2_SYNTAX = re.compile(
    r"(^|:)\s*(print|exec)\s+[^\s(=]|except\s[^(:]*,.*:|raise\s+\w+\s*,"
    r"|<>|`|lambda\s*\(|\bur[\"']|\b\d+L\b"
)
PYTHON_2_NAMES = re.compile(
    r"'(xrange|unicode|basestring|raw_input|reduce|cmp|long|iteritems|itervalues|iterkeys|has_key"
    r"|maxint|Queue|cPickle|cStringIO|StringIO|sets|Tkinter)'"
)


class Alarm(Exception):
    """The move has taken too long. As in the contest, a team can catch it and play on."""


def on_alarm(_signal: int, _frame: object) -> None:
    raise Alarm


def set_alarm(seconds: float) -> None:
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def is_python_2(error: BaseException) -> bool:
    if isinstance(error, SyntaxError):
        return isinstance(error, TabError) or bool(
            PYTHON_2_SYNTAX.search(error.text or "")
        )
    is_missing = isinstance(error, (NameError, AttributeError, ImportError))
    return is_missing and bool(PYTHON_2_NAMES.search(str(error)))


def frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The traceback without the host's part."""
    return [
        it for it in traceback.extract_tb(error.__traceback__) if it.filename[0] != "<"
    ]


def describe_exception(error: BaseException) -> str:
    """What the team did, as words that can follow its name."""
    if isinstance(error, InvalidTeam):
        return f"is no team: {error}"
    own = [
        (it.filename, it.lineno) for it in frames(error) if os.path.isabs(it.filename)
    ]
    cause = f"{type(error).__name__}: {error}".rstrip(": ")
    if isinstance(error, SyntaxError):
        own = [(error.filename or "", error.lineno)]
        cause = f"{type(error).__name__}: {error.msg}"
    place = "".join(
        f" in {os.path.basename(file)}, line {line}" for file, line in own[-1:]
    )
    if isinstance(error, Alarm):
        return f"was still thinking{place} when its alarm rang (clocks=off allows any time)"
    if is_python_2(error):
        return f"seems to be written for Python 2, and teams run under Python 3{place}: {cause}"
    if isinstance(error, ModuleNotFoundError):
        return (
            f"needs the module {error.name}{place}, which is missing from {sys.executable}; "
            "install it, or choose another interpreter with python=PATH"
        )
    return f"raised an exception{place}: {cause}"


class Host:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        # The protocol keeps the real pipes. The team reads nothing, and all that it prints is logged.
        self.requests = sys.stdin.buffer
        self.answers = open(os.dup(1), "wb", buffering=0)  # noqa: SIM115
        self.errors: list[TextIO] = [sys.stderr]
        sys.stdin = io.StringIO()
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace", line_buffering=True)
        # What went wrong in `new_game`, which has no answer of its own.
        self.pending_error: BaseException | None = None

    def open_log(self, path: str) -> None:
        log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        self.errors.append(open(os.dup(2), "w", errors="backslashreplace"))  # noqa: SIM115
        os.dup2(log, 1)
        os.dup2(log, 2)

    def handle(self, message: dict[str, Any]) -> dict[str, Any] | None:
        kind = message["type"]
        if kind == "turn":
            return self.take_turn(message)
        if kind == "hello":
            if self.config["log"]:
                self.open_log(self.config["log"])
            self.team = Team(self.config, message["rules"])
            return {"type": "ready", "version": 1, "briefings": True}
        if kind == "new_game":
            try:
                self.team.new_game(message["side"] == "red", message["seed"])
            except BaseException as error:  # noqa: BLE001
                self.pending_error = error
        if kind == "briefing":
            if self.pending_error:
                raise self.pending_error
            self.team.brief(message["seat"], message["observation"], message["final"])
            return {"type": "briefed", "id": message["id"]}
        return None

    def take_turn(self, turn: dict[str, Any]) -> dict[str, Any]:
        set_alarm(turn["limit"].get("alarm_ms", 0) / 1000)
        try:
            action = self.team.act(turn["seat"], turn["observation"])
        finally:
            set_alarm(0)
        if isinstance(action, str) and action in turn["legal"]:
            notes = self.team.notes() or None
            return {"type": "move", "id": turn["id"], "move": action, "notes": notes}
        cause = f"chose {action!r:.60} for agent {turn['seat']}, and not {' or '.join(turn['legal'])}"
        return {
            "type": "error",
            "id": turn["id"],
            "reason": "illegal",
            "message": cause,
        }

    def report(self, error: BaseException, request: dict[str, Any]) -> dict[str, Any]:
        lines = [
            "Traceback (most recent call last):\n",
            *traceback.format_list(frames(error)),
        ]
        lines += traceback.format_exception_only(type(error), error)
        # A team that cannot be loaded is refused in one line.
        for stream in self.errors if request["type"] != "hello" else ():
            print("".join(lines), end="", file=stream, flush=True)
        reason = "time" if isinstance(error, Alarm) else "crash"
        return {
            "type": "error",
            "id": request.get("id"),
            "reason": reason,
            "message": describe_exception(error),
        }


def serve(config: dict[str, Any]) -> None:
    host = Host(config)
    output = sys.stdout
    if hasattr(signal, "SIGALRM"):
        signal.signal(signal.SIGALRM, on_alarm)
    # Agents keep every state that they see, and the collector would keep walking through them.
    gc.set_threshold(100_000)
    for line in host.requests:
        message = json.loads(line)
        if message["type"] == "quit":
            break
        try:
            answer = host.handle(message)
        except BaseException as error:  # noqa: BLE001 (sys.exit forfeits too)
            answer = host.report(error, message)
        if answer:
            if not output.closed:
                output.flush()
            host.answers.write(json.dumps(answer).encode() + b"\n")
