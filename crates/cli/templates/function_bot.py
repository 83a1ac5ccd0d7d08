"""A bot that is one function. It plays at random until you improve `choose_move`."""

from __future__ import annotations

import random

from tetrarch_board import Position, View


def choose_move(position: Position | View) -> str:
    """Returns one of the legal moves. Whatever you print goes to the game's log.

    position.board has the pieces and squares. In Othello and Lines of Action,
    position.play(move) is the position after a move. tetrarch_board.py has the rest.
    """
    return random.choice(position.legal_moves())
