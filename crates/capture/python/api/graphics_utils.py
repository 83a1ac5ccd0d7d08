"""The contest's canvas. There is no window and no keyboard, so drawing does nothing."""

import math
import os
import random
import string
import sys
import time
import types

from tetrarch_lazy import LazyModule

MYPY = False
if MYPY:
    from typing import Any


tkinter = Tkinter = LazyModule("tkinter" if sys.version_info[0] >= 3 else "Tkinter")
ghost_shape = [(-0.75, 0.75), (-0.75, -0.5), (0, -0.75), (0.75, -0.5), (0.75, 0.75)]


def format_color(r, g, b):
    # type: (float, float, float) -> str
    return "#" + "".join(format(int(part * 255), "02x") for part in (r, g, b))


def color_to_vector(color):
    # type: (str) -> list[float]
    return [int(color[at : at + 2], 16) / 256.0 for at in (1, 3, 5)]


def keys_pressed(*args, **keywords):
    # type: (*Any, **Any) -> list[str]
    return []


def _ignore(*args, **keywords):
    # type: (*Any, **Any) -> None
    """Does nothing."""


keys_waiting = wait_for_keys = keys_pressed
begin_graphics = end_graphics = draw_background = clear_screen = refresh = _ignore
polygon = square = circle = image = line = text = create_text = _ignore
edit = change_text = change_color = move_circle = move_to = move_by = _ignore
remove_from_screen = write_postscript = remap_arrows = wait_for_click = sleep = _ignore
