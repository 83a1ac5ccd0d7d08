"""How this package's command line is started in another process."""

import os
import sys

PACKAGE = os.path.dirname(os.path.abspath(__file__))
# It may run in a student's folder, whose files must not stand in for modules: hence -I.
_START = (
    f"import sys; sys.path.insert(0, {os.path.dirname(PACKAGE)!r}); "
    "from tetrarch.__main__ import main; main()"
)
WORDS = [sys.executable, "-I", "-c", _START]
