"""Data sets and weights files, as those who fit elsewhere use them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

# As the guide to the networks has them.
PATTERNS = """a1b1c1d1e1f1g1h1b2g2 a1b1c1a2b2c2a3b3c3 a2b2c2d2e2f2g2h2 a3b3c3d3e3f3g3h3
a1b2c3d4e5f6g7h8 g1f2e3d4c5b6a7 f1e2d3c4b5a6 d1e1c2d2b3c3a4b4a5 b1c1d1e1f1g1c2d2e2f2
a1b1c1d1e1 a1b1a2b2c3 b2c2d2e2c3d3"""
SCALES = {"features": 128, "hidden": 1024, "bias": 131072, "output": 800}


def planes_of(bitboards):
    bits = np.unpackbits(bitboards.view(np.uint8), bitorder="little")
    return bits.reshape(4, 8, 8).astype(int)


def othello_score(weights, planes):
    mover, opponent, moves, replies = planes
    discs, both = mover + 2 * opponent, 4 * mover + 5 * opponent + moves + 2 * replies
    empties, pooled = 64 - (mover + opponent).sum(), 0
    for turns in range(8):
        rows, start = [], 0
        for number, squares in enumerate(PATTERNS.split()):
            digits, radix = (discs, 3) if number < 9 else (both, 6)
            digits = np.rot90(digits.T if turns >= 4 else digits, turns)
            places = zip(squares[::2], squares[1::2], strict=True)
            found = [digits[int(row) - 1, ord(file) - 97] for file, row in places]
            rows.append(start + sum(it * radix**at for at, it in enumerate(found)))
            start += radix ** len(found)
        rows += [start + empties, start + 65 + min(moves.sum(), 23)]
        rows += [start + 89 + min(replies.sum(), 23)]
        pooled += np.maximum(weights["features"][rows].sum(axis=0), 0)
    stack = empties // 6 * 2 + empties % 2
    hidden = np.maximum(pooled @ weights["hidden"][stack] + weights["bias"][stack], 0)
    return 16 * hidden @ weights["output"][stack]


def test_a_network_that_is_changed_in_numpy_plays_here(command):
    line = "train othello --from built-in --rounds 1 --games 4 --depth 1 --data data"
    command(*line.split())
    stored = load_file("othello.weights")
    weights = {name: (stored[name] / SCALES[name]).astype("f4") for name in stored}
    weights["output"] *= -1
    save_file(weights, "mine.safetensors")
    (shard,) = Path("data").glob("*.npz")
    for bitboards in np.load(shard)["bitboards"][::20]:
        planes = planes_of(bitboards)
        board = "".join("-XO"[it] for it in (planes[0] + 2 * planes[1]).flat)
        player = "best:weights=mine.safetensors"
        (found,) = command(
            "eval", "othello", f"--position={board} X", "--player", player
        )
        assert found["score"] == pytest.approx(othello_score(weights, planes), abs=0.5)


def test_a_shard_that_numpy_has_saved_is_fitted_to_or_refused(command):
    (shard,) = command("selfplay", "loa", "--data=data", "--games=40", "--depth=1")
    with np.load(shard["file"]) as file:
        arrays = {name: file[name] for name in file if name != "shard.json"}
    assert set(arrays["game"][arrays["held_out"]]) == {1, 33}
    np.savez("mine.npz", **arrays)
    ours = command("fit", "loa", "data", "--output=ours", "--epochs=1")
    command("fit", "loa", "mine.npz", "--output=mine", "--epochs=1")
    assert ours[-1]["positions"] == (~arrays["held_out"]).sum()
    assert Path("ours").read_bytes() == Path("mine").read_bytes()

    for changed, cause in [
        ({"label": arrays["label"].astype("f8")}, "label is '<f8'"),
        ({"label": arrays["label"] + 2}, "sample 0"),
        ({"planes": arrays["planes"] * 0}, "sample 0"),
        ({"width": arrays["width"][1:]}, "width is"),
    ]:
        np.savez("bad.npz", **arrays | changed)
        words = [sys.executable, "-m", "tetrarch", "fit", "loa", "bad.npz"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_cluster_makes_the_same_shards(command):
    text = "teacher = 'built-in'\nleague = ['random']\nself_play.games_per_shard = 2"
    Path("small.toml").write_text(text)
    words = ["selfplay", "capture", "--recipe=small.toml", "--games=6", "--threads=2"]
    command(*words, "--data=here")
    assert len(command(*words, "--data=there", "--cluster=local")) == 3
    for shard in Path("here").iterdir():
        assert shard.read_bytes() == Path("there", shard.name).read_bytes()
