"""A bot for Tetrarch's JSON protocol. It plays at random until you improve `choose`."""

from __future__ import annotations

import json
import random
import sys
from typing import Any


def choose(turn: dict[str, Any]) -> str:
    """Returns one of the legal moves.

    turn["legal"] lists them, turn["observation"] is what this seat can see, and
    turn["limit"] is what the move may cost, such as {"time_ms": 100}.
    board_of(turn) is a board to work on, with its pieces, squares and moves.
    Whatever you print to sys.stderr goes to the game's log.
    """
    legal: list[str] = turn["legal"]
    return random.choice(legal)


def board_of(turn: dict[str, Any]) -> Any:
    """A Position or a View. A bot that calls this needs tetrarch_board.py beside it."""
    from tetrarch_board import position_of

    return position_of(turn)


def send(message: dict[str, Any]) -> None:
    # Without the flush the referee would wait in vain.
    print(json.dumps(message), flush=True)


def main() -> None:
    hello = {}
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            hello = message
            send({"type": "ready", "version": 1})
        elif message["type"] == "new_game":
            # With the referee's seed, a match can be repeated exactly.
            random.seed(message["seed"])
        elif message["type"] == "turn":
            move = choose({**hello, **message})
            send({"type": "move", "id": message["id"], "move": move})
        elif message["type"] == "quit":
            return


if __name__ == "__main__":
    main()
