"""Classic Pac-Man's window, which has the same names as the contest's."""

from capture_graphics_display import *
