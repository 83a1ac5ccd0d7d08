"""The `tetrarch` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    """Runs the command line, and exits with its status."""
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.setdefault("TETRARCH_PYTHON", sys.executable)
    # What a feature prints must not mix with the command's own output.
    sys.stdout = sys.stderr
    sys.exit(_native.run_command(["tetrarch", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
