"""Runs a contest's Python bot, and speaks the JSON protocol for it.

It must run under Python 2.7 too, so its types are comments. The first line is its configuration.
"""

import functools
import json
import os
import random
import signal
import sys
import traceback

MYPY = False
if MYPY:
    from typing import Any, Callable  # noqa: F401

ACTIONS = ["EAST", "NORTH", "WEST", "SOUTH", "TAKE", "PASS"]
IS_PYTHON_3 = sys.version_info[0] >= 3
ADVICE = "; if it was written for Python 2.7, name one with the option python=PATH"
NOTICE = "runs under Python 3, where / divides differently than under the contest's 2.7; see python=PATH"
# What Python 3 has dropped, and can be given back.
PYTHON_2_BUILTINS = {
    "xrange": range,
    "long": int,
    "unicode": str,
    "basestring": str,
    "reduce": functools.reduce,
    "cmp": lambda left, right: (left > right) - (left < right),
}


class MoveTimeout(BaseException):
    """No Exception, so that few bots catch it."""


def log(*values):
    # type: (object) -> None
    sys.stderr.write(" ".join(map(str, values)) + "\n")


def start_alarm(seconds):
    # type: (float) -> Callable[[], object]
    """Returns what cancels it."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return lambda: signal.setitimer(signal.ITIMER_REAL, 0)
    # Windows has no alarms. There a timer's thread interrupts the bot as Ctrl-C would.
    interrupt = __import__("_thread" if IS_PYTHON_3 else "thread").interrupt_main
    timer = __import__("threading").Timer(seconds, interrupt)
    timer.start()
    return functools.partial(timer.cancel)


def with_timeout(milliseconds, work):
    # type: (float | None, Callable[[], Any]) -> Any
    def on_alarm(*_):
        # type: (object) -> None
        raise MoveTimeout(milliseconds)

    if not milliseconds:
        return work()
    signal.signal(getattr(signal, "SIGALRM", signal.SIGINT), on_alarm)
    cancel = start_alarm(milliseconds / 1000.0)
    try:
        return work()
    finally:
        cancel()


class Bot:
    def __init__(self, files, observation):
        # type: (list[str], dict[str, Any]) -> None
        self.board = []  # type: list[list[int]]
        self.scope = {
            "__name__": "mybot",
            "__file__": files[-1],
            "get_board": lambda: self.board,
            "has_item": lambda value: value > 0,
            "get_number_of_item_types": lambda: len(self.seen["totals"]),
            "get_my_x": lambda: self.seen["me"][0],
            "get_my_y": lambda: self.seen["me"][1],
            "get_opponent_x": lambda: self.seen["opponent"][0],
            "get_opponent_y": lambda: self.seen["opponent"][1],
            "get_my_item_count": functools.partial(self.count, "my_counts"),
            "get_opponent_item_count": functools.partial(self.count, "opponent_counts"),
            "get_total_item_count": functools.partial(self.count, "totals"),
            "trace": log,
        }  # type: dict[str, Any]
        self.scope.update(zip(ACTIONS, range(1, 7)))
        self.scope.update(PYTHON_2_BUILTINS if IS_PYTHON_3 else {})
        self.show(observation)
        for path in files:
            with open(path, "rb") as file:
                source = file.read()
            eval(compile(source + b"\n", path, "exec"), self.scope)

    def count(self, key, kind):
        # type: (str, int) -> Any
        counts = self.seen[key]
        return counts[int(kind) - 1] if 1 <= int(kind) <= len(counts) else None

    def show(self, observation):
        # type: (dict[str, Any]) -> None
        self.seen = observation
        self.board[:] = [list(column) for column in observation["board"]]
        self.scope.update(WIDTH=observation["width"], HEIGHT=observation["height"])

    def move(self):
        # type: () -> str
        value = self.scope["make_move"]()
        letters = [name[0] for index, name in enumerate(ACTIONS) if value == index + 1]
        return letters[0] if letters else "returned " + repr(value)[:100]


def describe_exception(files):
    # type: (list[str]) -> dict[str, str]
    """What to say of the exception that is being handled."""
    _, error, stack = sys.exc_info()
    if isinstance(error, MoveTimeout):
        return {
            "reason": "time",
            "message": "was still running after {} ms".format(error),
        }
    frames = [frame for frame in traceback.extract_tb(stack) if frame[0] != "<string>"]
    if error and "TETRARCH_DEBUGGER" in os.environ:
        sys.excepthook(type(error), error, stack)
    else:
        sys.stderr.write("".join(traceback.format_list(frames[-10:])))
    places = [frame[:2] for frame in frames if frame[0] in files]  # type: list[Any]
    cause = error  # type: object
    if isinstance(error, SyntaxError):
        places = [(error.filename, error.lineno)]
        cause = error.msg
    message = "threw {}: {}".format(type(error).__name__, cause)
    if places:
        message += ", at {}:{}".format(*places[-1])
    if IS_PYTHON_3 and isinstance(error, (SyntaxError, TypeError, AttributeError)):
        message += ADVICE
    reason = "memory" if isinstance(error, MemoryError) else "crash"
    return {"reason": reason, "message": message}


class Host:
    def __init__(self, config):
        # type: (dict[str, Any]) -> None
        self.config = config
        encode = str if IS_PYTHON_3 else lambda path: path.encode("utf-8")
        self.files = [encode(path) for path in config["files"]]
        sys.path[0] = os.path.dirname(self.files[-1])

    def start(self, observation, milliseconds):
        # type: (dict[str, Any], float | None) -> None
        self.bot = with_timeout(milliseconds, lambda: Bot(self.files, observation))

    def answer(self, message):
        # type: (dict[str, Any]) -> dict[str, Any] | None
        kind = message["type"]
        setup = self.config["setup_ms"]
        setup = setup and int(setup * message.get("alarm_scale", 1))
        if kind == "hello":
            self.start(json.loads(self.config["sample"]), setup and setup // 2)
            if not callable(self.bot.scope.get("make_move")):
                cause = "defines no function make_move"
                return {"type": "error", "reason": "crash", "message": cause}
            notices = [NOTICE] if IS_PYTHON_3 else []
            return {
                "type": "ready",
                "version": 1,
                "briefings": True,
                "notices": notices,
            }
        if kind == "new_game":
            random.seed(message["seed"])
        elif kind == "briefing":
            self.start(message["observation"], setup)
            with_timeout(setup, self.bot.scope.get("new_game", lambda: None))
            return {"type": "briefed"}
        elif kind == "turn":
            self.bot.show(message["observation"])
            move = with_timeout(message["limit"].get("alarm_ms"), self.bot.move)
            return {"type": "move", "move": move}
        return None


def serve():
    # type: () -> None
    # Whatever the bot prints goes to its log, and it has nothing to read.
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    host = Host(json.loads(requests.readline()))
    for message in (json.loads(line) for line in iter(requests.readline, b"")):
        if message["type"] == "quit":
            return
        try:
            answer = host.answer(message)
        except BaseException:  # noqa: BLE001
            answer = dict(describe_exception(host.files), type="error")
        if answer:
            answers.write(json.dumps(dict(answer, id=message.get("id"))) + "\n")
            answers.flush()


serve()
