"""The examples in the docs of release 5401d38 still work.

Only their amounts of work are cut down. Our own engine stands in for other people's programs.
"""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASE = Path(__file__).parent / "release-1"
BINARY = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug/tetrarch"
SECTIONS = re.split(
    r"^\[(.*)\]$", (RELEASE / "commands.txt").read_text(), flags=re.MULTILINE
)
PAGES = dict(zip(SECTIONS[1::2], SECTIONS[2::2], strict=True))
PLACEHOLDERS = {
    " GAME ": " othello ",
    " FILE": " game.pgn",
    "--nodes N": "--nodes 200",
    "--kernel NAME": "--kernel portable",
    "OPTION=": "reduction=",
    "/usr/games/": "./",
    "--ply 34": "--ply 44",
}
CONTEST = """game = "capture"
submissions = "entries"
games_per_pair = 2
move_limit = 40
sandbox = true

[[players]]
name = "staff"
spec = "attacker"
staff = true
"""
# The flags that are replaced in each command, and what they become.
SMALL = {
    "match": {"--games": "2"},
    "tune": {"--budget": None, "--games": "2", "--check-games": "2"},
    "ablate": {"--games": "2"},
    "train": {"--rounds": "1", "--games": "2", "--depth": "1"},
    "book": {"--budget": None, "--positions": "8"},
    "bench": {"--depth": "2"},
    "analyze": {"--nodes": "200"},
    "serve": {"--port": "0"},
}


def tetrarch(line, folder):
    done = subprocess.run(
        [BINARY, *line],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0 and "fault (" not in done.stderr, (line, done.stderr)
    return done.stdout


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """What the examples take their reader to have."""
    folder = tmp_path_factory.mktemp("files")

    def run(line):
        return tetrarch(shlex.split(line), folder)

    for game, language in [("othello", "py"), ("capture", "team"), ("fruit", "mybot")]:
        run(f"new-bot {game} --language {language} --output made")
    team, bot = ((folder / "made" / it).read_text() for it in ["myTeam.py", "bot.py"])
    for place in [".", "path", "new", "old", "entries/first"]:
        write(folder / place / "myTeam.py", team)
    write(folder / "REFEREE_FOLDER/baselineTeam.py", team)
    for name in ["bot.py", "new.py", "old.py", "old/bot.py"]:
        write(folder / name, bot)
    shutil.copy(folder / "made/mybot.js", folder / "path")
    for name, protocol in [
        ("NTEST_FOLDER/ntest", "nboard"),
        ("ntest-folder/ntest", "nboard"),
        ("my engine", "ugi"),
        ("gtp-rhino", "gtp"),
    ]:
        engine = f"engine othello --protocol {protocol} --player greedy"
        write(folder / name, f"#!/bin/sh\nexec {shlex.quote(str(BINARY))} {engine}\n")
        (folder / name).chmod(0o755)
    write(folder / "entries/unfinished.py", "def createTeam(\n")
    write(folder / "contest.toml", CONTEST)
    write(folder / "ranges.toml", "greed = { min = 0, max = 2, start = 0.5, off = 0 }")
    write(folder / "xot-large.txt", "f5d6c3\nf5f6e6\n")
    write(folder / "game.txt", "e6f4e3f6g5d6e7f5c5")
    write(folder / "tuned.toml", run("weights othello"))
    write(folder / "mine.toml", run("weights loa"))
    for game, name, copy in [
        ("othello", "endgames.obf", "fforum-40-59.obf"),
        ("loa", "wins.txt", "wins.tsv"),
    ]:
        lines = (ROOT / "crates" / game / "bench" / name).read_text().splitlines()
        problem = next(line for line in lines if line and line[0] not in "#%")
        write(folder / "crates" / game / "bench" / name, problem)
        write(folder / copy, problem)
    run("match othello net-flips random --games 8 --db made.db")
    run("convert othello made.db --output WTH_2021.wtb")
    run("convert othello made.db --id 1 --output game.pgn")
    run("convert othello made.db --ply 3 --output games.pgn")
    run("match loa classic random --depth 1 --games 4 --db loa.db")
    run("book othello --output mine.book --depth 2 --positions 4")
    return folder


def cut_down(line):
    for placeholder, value in PLACEHOLDERS.items():
        line = line.replace(placeholder, value)
    line = re.sub(r"--from \w+\.weights", "--from built-in", line)
    words = shlex.split(line.partition(" > ")[0])[1:]
    command = words[0]
    flags = dict(SMALL.get(command, {}))
    if command in ("match", "tune", "ablate", "solve") and "fruit" not in words:
        flags |= {"--time": None, "--clock": None, "--nodes": "200"}
    if command in ("match", "tune", "ablate", "play") and "capture" in words:
        flags["--move-limit"] = "20"
    for flag, value in flags.items():
        if flag in words:
            del words[words.index(flag) : words.index(flag) + 2]
        words += [flag, value] if value else []
    if command in ("tune", "ablate", "train"):
        words.append("--force")
    # The pages call every database games.db.
    if command in ("convert", "analyze") and "loa" in words:
        words = ["loa.db" if word == "games.db" else word for word in words]
    if words[:3] == ["replay", "othello", "games.db"]:
        words[2] = "made.db"
    return words


def serve(words, folder):
    server = subprocess.Popen(
        [BINARY, *words, "--no-open"],
        cwd=folder,
        env={**os.environ, "XDG_STATE_HOME": str(folder)},
        stdout=subprocess.PIPE,
        text=True,
    )
    with server:
        first_line = server.stdout.readline()
        server.terminate()
    assert "http://127.0.0.1:" in first_line, words


def test_commands(files, tmp_path, monkeypatch):
    monkeypatch.setenv("TETRARCH_PYTHON", sys.executable)

    def follow(page):
        folder = shutil.copytree(files, tmp_path / page)
        for line in PAGES[page].strip().splitlines():
            words = cut_down(line)
            if words[0] == "new-bot" and "entries/first" in words:
                shutil.rmtree(folder / "entries/first")
            (serve if words[0] == "serve" else tetrarch)(words, folder)

    assert len(PAGES) > 20
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(follow, PAGES))


def test_python():
    script = [sys.executable, RELEASE / "python.txt"]
    done = subprocess.run(script, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "[Event" in Path("losses.pgn").read_text()


def test_connect_four_is_the_releases_own():
    """So its tests show that the release's example still works."""
    sources = sorted((ROOT / "tests/connect-four-1/src").glob("*.rs"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    assert digest.hexdigest().startswith("3cc478258d782766")
