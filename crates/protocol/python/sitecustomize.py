"""Puts pdb on the user's terminal, in a bot whose own input and output are its protocol.

It must run under Python 2.7 too, so its types are comments.
"""

import os
import pdb  # noqa: T100
import socket
import sys
import traceback

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

PORT, TOKEN = os.environ["TETRARCH_DEBUGGER"].split()
plain_init = pdb.Pdb.__init__


class Terminal:
    def readline(self):
        # type: () -> str
        connection = socket.create_connection(("127.0.0.1", int(PORT)))
        try:
            connection.sendall(TOKEN.encode())
            return connection.makefile().readline()
        finally:
            connection.close()


def init_on_terminal(self, *arguments, **keywords):
    # type: (Any, *Any, **Any) -> None
    plain_init(self, *arguments, **keywords)
    self.stdin, self.stdout, self.use_rawinput = Terminal(), sys.stderr, False


def on_exception(kind, error, frames):
    # type: (Any, Any, Any) -> None
    """Our hosts call it too, for an exception that they catch."""
    traceback.print_exception(kind, error, frames)
    if frames and issubclass(kind, Exception) and kind.__name__ != "BdbQuit":
        sys.stderr.write(
            "The bot stands where it raised that. Type help, or c to end.\n"
        )
        pdb.post_mortem(frames)


pdb.Pdb.__init__ = init_on_terminal  # type: ignore[method-assign]
sys.excepthook = on_exception
