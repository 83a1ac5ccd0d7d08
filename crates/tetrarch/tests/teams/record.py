"""Writes a trace as the contest's `--record` would: record.py TRACE PROTOCOL SPELLING > REPLAY."""

import gzip
import json
import os
import pickle
import sys


class Layout:
    pass


class Trap:
    """Loading it with `pickle` would make a folder."""

    def __reduce__(self):
        return os.mkdir, ("sprung",)


def dtype(name):
    """A stand-in for NumPy's function of that name, like `scalar`."""


def scalar(kind, data):
    pass


class NumpyString(str):
    """It is pickled as `numpy.str_` is, which `numpy.random.choice` returns."""

    def __reduce_ex__(self, protocol):
        return scalar, (dtype, self.encode("utf-32-le"))


with gzip.open(sys.argv[1]) as lines:
    header, *moves = map(json.loads, lines)
is_camel = sys.argv[3] == "camel"
layout = Layout()
setattr(layout, "layoutText" if is_camel else "layout_text", header["layout"])
layout.walls, layout.share = [[True, False]] * 3, 0.5
replay = {
    "layout": layout,
    "agents": [Trap()] * 4,
    "actions": [
        (move["agent"], (NumpyString if move["agent"] == 1 else str)(move["action"]))
        for move in moves
    ],
    "length": header["move_limit"],
    "redTeamName" if is_camel else "red_team_name": "Rouge é",
    "blueTeamName" if is_camel else "blue_team_name": "Bleu",
}
sys.stdout.buffer.write(pickle.dumps(replay, int(sys.argv[2])))
