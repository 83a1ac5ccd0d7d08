"""Speaks the JSON protocol for a team."""

import gc
import io
import json
import os
import signal
import sys
import time

from tetrarch_team import Alarm, Team

MYPY = False
if MYPY:
    from typing import Any


IS_PYTHON_3 = sys.version_info[0] >= 3
# Windows has no alarms. There a timer's thread interrupts the team as Ctrl-C would.
ALARM = getattr(signal, "SIGALRM", signal.SIGINT)
TIMERS = []  # type: list[Any]


def on_alarm(_signal, _frame):
    # type: (int, object) -> None
    raise Alarm


def set_alarm(seconds):
    # type: (float) -> None
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return
    while TIMERS:
        TIMERS.pop().cancel()
    if seconds:
        interrupt = __import__("_thread" if IS_PYTHON_3 else "thread").interrupt_main
        TIMERS.append(__import__("threading").Timer(seconds, interrupt))
        TIMERS[0].start()


def native(value):
    # type: (Any) -> Any
    """JSON with `str` for its strings, which under Python 2 it does not have."""
    if isinstance(value, dict):
        return {native(key): native(value[key]) for key in value}
    return (
        value.encode("utf-8") if hasattr(value, "encode") and not IS_PYTHON_3 else value
    )


def as_bytes(text):
    # type: (Any) -> Any
    return text if isinstance(text, bytes) else text.encode("utf-8", "backslashreplace")


class Host(object):
    def __init__(self, config, load):
        # type: (dict[str, Any], Any) -> None
        self.config = native(config)
        self.load = load
        # The protocol keeps the real pipes. The team reads nothing, and all that it prints is logged.
        self.answers = io.open(os.dup(1), "wb")  # noqa: SIM115
        self.errors = [os.dup(2)]
        sys.stdin = io.StringIO()
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace", line_buffering=True)
        # What went wrong in `new_game`, which has no answer of its own.
        self.pending_failure = None  # type: Any

    def open_log(self, path):
        # type: (str) -> None
        log = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o666)
        self.errors.append(log)
        os.dup2(log, 1)
        os.dup2(log, 2)

    def failure(self):
        # type: () -> Any
        """Of the exception that is being handled."""
        _, error, trace = sys.exc_info()
        return self.load("tetrarch_failures").Failure(error, trace, self.team.importer)

    def handle(self, message):
        # type: (dict[str, Any]) -> dict[str, Any] | None
        kind = message["type"]
        if kind == "turn":
            return self.take_turn(message)
        if kind == "hello":
            self.team = Team(self.config, str(message["rules"]))
            if self.config["log"]:
                self.open_log(self.config["log"])
            self.team.start()
            return {"type": "ready", "version": 1, "briefings": True, "changes": True}
        if kind == "new_game":
            try:
                self.team.new_game(message["side"] == "red", message["seed"])
            except BaseException:  # noqa: BLE001
                self.pending_failure = self.failure()
        if kind == "briefing":
            if self.pending_failure:
                return self.report(self.pending_failure, message)
            self.team.brief(message["seat"], message["observation"], message["final"])
            return {"type": "briefed", "id": message["id"]}
        return None

    def take_turn(self, turn):
        # type: (dict[str, Any]) -> dict[str, Any]
        set_alarm(turn["limit"].get("alarm_ms", 0) / 1000.0)
        try:
            action = self.team.act(turn["seat"], turn["observation"])
        finally:
            set_alarm(0)
        if isinstance(action, (str, type(turn["type"]))) and action in turn["legal"]:
            notes = self.team.notes() or None
            return {"type": "move", "id": turn["id"], "move": action, "notes": notes}
        cause = "chose {!r:.60} for agent {}, and not {}".format(
            action, turn["seat"], str(" or ".join(turn["legal"]))
        )
        return {
            "type": "error",
            "id": turn["id"],
            "reason": "illegal",
            "message": cause,
            "notes": self.team.notes(),
        }

    def report(self, failure, request):
        # type: (Any, dict[str, Any]) -> dict[str, Any]
        flush_output()
        if "TETRARCH_DEBUGGER" in os.environ:
            sys.excepthook(type(failure.error), failure.error, failure.trace)
        else:
            for descriptor in self.errors:
                os.write(descriptor, as_bytes(failure.traceback()))
        message = failure.describe(self.team.has_hidden_opponent())
        return {
            "type": "error",
            "id": request.get("id"),
            "reason": "time" if isinstance(failure.error, Alarm) else "crash",
            "message": as_bytes(message).decode("utf-8", "replace"),
            "notes": self.team.notes() if request["type"] == "turn" else None,
        }


def flush_output():
    # type: () -> None
    if sys.__stdout__ and not sys.__stdout__.closed:
        sys.__stdout__.flush()


def serve(config, requests, load):
    # type: (dict[str, Any], Any, Any) -> None
    """`load` runs another of the host's modules."""
    host = Host(config, load)
    signal.signal(ALARM, on_alarm)
    # Python 3.8 dropped it.
    if not hasattr(time, "clock"):
        vars(time)["clock"] = (
            time.perf_counter if os.name == "nt" else time.process_time
        )
    # Agents keep every state that they see, and the collector would keep walking through them.
    gc.set_threshold(100000)
    # These spare the checks that `loads` and `dumps` make for each message.
    decode = json.JSONDecoder().raw_decode
    encode = json.JSONEncoder(check_circular=False).encode
    for line in iter(requests.readline, b""):
        message = decode(line.decode("utf-8"))[0]
        if message["type"] == "quit":
            break
        try:
            answer = host.handle(message)
        except BaseException:  # noqa: BLE001 (sys.exit forfeits too)
            answer = host.report(host.failure(), message)
        if answer:
            flush_output()
            host.answers.write(encode(answer).encode() + b"\n")
            host.answers.flush()
