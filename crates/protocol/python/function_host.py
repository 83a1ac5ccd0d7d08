"""Speaks the JSON protocol for a file that only defines `choose_move(position)`."""

from __future__ import annotations

import inspect
import json
import os
import random
import sys
import types
from typing import Any, Callable, TextIO


def run_module(name: str, path: str, source: str | bytes) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))  # noqa: S102
    return module


def arguments(choose: Callable[..., object], given: dict[str, str]) -> dict[str, Any]:
    """The player's options as keywords, each of the type of its default."""
    parameters = list(inspect.signature(choose).parameters.values())
    if not parameters:
        raise ValueError("choose_move must take the position")
    defaults = {it.name: it.default for it in parameters[1:]}
    takes_any = any(it.kind == it.VAR_KEYWORD for it in parameters)
    values: dict[str, Any] = dict(given)
    for name, text in given.items():
        default = defaults.get(name)
        if name not in defaults and not takes_any:
            raise ValueError(f"choose_move has no parameter {name}")
        if isinstance(default, bool):
            values[name] = text.lower() in ("true", "on", "yes", "1")
        elif isinstance(default, (int, float)):
            try:
                number = float(text)
            except ValueError:
                raise ValueError(f"option {name}: {text!r} is no number") from None
            is_whole = isinstance(default, int) and number.is_integer()
            values[name] = int(number) if is_whole else number
    return values


def send(output: TextIO, **message: object) -> None:
    sys.stderr.flush()
    print(json.dumps(message), file=output, flush=True)


def hide_host() -> None:
    """Makes a traceback start in the bot's own code."""
    show = sys.excepthook

    def show_own(
        kind: type[BaseException],
        error: BaseException,
        stack: types.TracebackType | None,
    ) -> None:
        while stack and stack.tb_frame.f_code.co_filename in ("<string>", "<host>"):
            stack = stack.tb_next
        show(kind, error.with_traceback(stack), stack)

    sys.excepthook = show_own


def main(hello: dict[str, Any]) -> None:
    # Whatever the bot prints goes to the game's log.
    output = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    hide_host()
    options = hello["options"]
    boards = run_module("tetrarch_board", "<board>", options.pop("tetrarch board"))
    path = sys.argv[1]
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(path))
    with open(path, "rb") as file:
        choose = run_module("__bot__", path, file.read()).choose_move
    try:
        keywords = arguments(choose, options)
    except ValueError as error:
        send(output, type="error", message=str(error))
        return
    send(output, type="ready", version=1)
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "new_game":
            random.seed(message["seed"])
        elif message["type"] == "turn":
            move = choose(boards.position_of({**hello, **message}), **keywords)
            if isinstance(move, str):
                send(output, type="move", id=message["id"], move=move)
            else:
                cause = f"choose_move returned {move!r}, and not one of legal_moves()"
                send(output, type="error", id=message["id"], message=cause)
        elif message["type"] == "quit":
            return
