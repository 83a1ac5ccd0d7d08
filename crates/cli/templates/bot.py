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
    Whatever you print to sys.stderr goes to the game's log.
    """
    legal: list[str] = turn["legal"]
    return random.choice(legal)


def send(message: dict[str, Any]) -> None:
    # Without the flush the referee would wait in vain.
    print(json.dumps(message), flush=True)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "hello":
            send({"type": "ready", "version": 1})
        elif message["type"] == "new_game":
            # With the referee's seed, a match can be repeated exactly.
            random.seed(message["seed"])
        elif message["type"] == "turn":
            send({"type": "move", "id": message["id"], "move": choose(message)})
        elif message["type"] == "quit":
            return


if __name__ == "__main__":
    main()
