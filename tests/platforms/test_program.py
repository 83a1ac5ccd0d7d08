"""What must work on every system: the commands, guests and their processes, and files."""

import json
import signal
import sys
import time
import urllib.error
import urllib.request
from http.cookiejar import CookieJar

import pytest

# It starts a child that keeps writing to a file, and then does what its argument says on each turn.
GUEST = """
import json, subprocess, sys, threading, time
BEAT = "import time\\nwhile True: open('beat', 'a').write('.'); time.sleep(0.02)"
child = subprocess.Popen([sys.executable, "-c", BEAT], stdin=subprocess.DEVNULL)

def spin():
    while True:
        pass

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        time.sleep(1)
        print(json.dumps({"type": "ready", "version": 1}), flush=True)
    elif message["type"] == "turn":
        if sys.argv[1] == "hoard":
            held = b"x" * 400_000_000
        if sys.argv[1] == "ponder" and threading.active_count() == 1:
            threading.Thread(target=spin, daemon=True).start()
        if sys.argv[1] in ("hang", "hoard"):
            spin()
        move = {"type": "move", "id": message["id"], "move": message["legal"][0]}
        print(json.dumps(move), flush=True)
"""
FAULTS = ["crash", "illegal", "memory", "start", "time"]
PATIENT = "--jobs 1 --startup 120s"


def guest(tetrarch, manner):
    script = tetrarch.write("guest.py", GUEST)
    return f'json,cwd={tetrarch.path(tetrarch.folder)}:python3 "{script}" {manner}'


def faults(tetrarch, game):
    """The fault that ended each stored game, if one did."""
    games = tetrarch.lines(f"replay {game} games.db")
    return [it["reason"] if it["reason"] in FAULTS else None for it in games]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def has_stopped_beating(tetrarch):
    size = (tetrarch.folder / "beat").stat().st_size
    time.sleep(1)
    return (tetrarch.folder / "beat").stat().st_size == size


def test_doctor_names_a_kernel_and_a_remedy_for_all_that_is_missing(tetrarch):
    findings = {it["name"]: it for it in tetrarch.lines("doctor")}
    assert "portable" in findings["kernel"]["found"]
    assert all(bool(it["found"]) != bool(it["remedy"]) for it in findings.values())


@pytest.mark.parametrize(
    "game", ["othello --depth 6", "loa --depth 6", "fruit", "capture"]
)
def test_bench_counts_the_same_nodes_with_the_fastest_kernel(tetrarch, game):
    fastest, portable = (
        tetrarch.json(f"bench {game} --kernel {it}") for it in ["auto", "portable"]
    )
    assert fastest["nodes"] == portable["nodes"]


def test_a_person_plays_in_colour(tetrarch):
    shown = tetrarch.run("play othello --depth 2 --color always", text="f5\r\nquit\r\n")
    assert "\x1b[" in shown
    assert tetrarch.json("play othello --depth 2", text="f5\n")["moves"][0] == "f5"


def test_a_proof_is_written_replaced_and_verified(tetrarch):
    path = tetrarch.write("5x5.proof", "mine")
    assert "--force" in tetrarch.run("solve loa --variant 5x5 --proof", path, status=2)
    assert (
        tetrarch.json("solve loa --variant 5x5 --force --proof", path)["result"]
        == "win"
    )
    assert tetrarch.json("verify loa", path)["winner"] == "Black"
    assert [file.name for file in tetrarch.folder.iterdir()] == ["5x5.proof"]


def test_a_file_is_locked_until_its_run_ends_in_any_way(tetrarch):
    quick = "solve loa --variant 4x4 --checkpoint work"
    with tetrarch.start("solve loa --checkpoint work --threads 1 --time 50s") as proof:
        try:
            wait_until((tetrarch.folder / ".tetrarch-work.lock").exists)
            time.sleep(1)
            assert "another run" in tetrarch.run(quick, status=2)
        finally:
            proof.kill()
    time.sleep(1)
    assert tetrarch.json(quick)["result"] == "win"


def test_a_game_is_converted_but_never_onto_itself(tetrarch):
    path = tetrarch.write("game.pgn", "f5d6c3d3c4\n")
    tetrarch.run("convert othello --output game.sgf", path)
    assert len(tetrarch.json("replay othello game.sgf")["moves"]) == 5
    assert tetrarch.json("explore othello game.sgf")["moves"]
    assert "being read" in tetrarch.run(
        "convert othello --force --output game.pgn", path, status=2
    )


def test_the_page_is_served_to_the_holder_of_its_address(tetrarch):
    with tetrarch.start("serve --json --no-open --port 0") as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            opener = urllib.request.build_opener(
                urllib.request.ProxyHandler({}),
                urllib.request.HTTPCookieProcessor(CookieJar()),
            )
            with pytest.raises(urllib.error.HTTPError):
                opener.open(url.split("?")[0])
            assert b"Tetrarch" in opener.open(url).read()
        finally:
            server.kill()


def test_a_match_with_our_engine_as_a_guest_is_stored_and_resumed(tetrarch):
    words = [
        *([] if tetrarch.is_windows else tetrarch.runner),
        tetrarch.path(tetrarch.binary),
    ]
    engine = "ugi:" + " ".join(f'"{word}"' for word in words) + " engine othello"
    line = f"match othello {PATIENT} --depth 3 --db games.db --games"
    for games in [2, 4]:
        assert tetrarch.json(f"{line} {games}", engine, "random")["wins"] == games
    assert len(tetrarch.lines("replay othello games.db")) == 4


def test_a_script_of_fruitbots_plays(tetrarch):
    if tetrarch.runner and not tetrarch.is_windows:
        pytest.skip("the program cannot start itself without its emulator")
    script = tetrarch.write("bot.js", "function make_move() { return TAKE; }")
    tetrarch.run(f"match fruit {PATIENT} --games 2 --db games.db nearest", script)
    assert faults(tetrarch, "fruit") == [None, None]


@pytest.mark.parametrize(("manner", "reason"), [("hang", "time"), ("hoard", "memory")])
def test_a_guest_that_passes_a_limit_forfeits_and_its_child_ends(
    tetrarch, python, manner, reason
):
    timeout = "1s" if manner == "hang" else "60s"
    line = f"match othello {PATIENT} --games 2 --depth 1 --timeout {timeout} --memory 300 --db games.db"
    assert tetrarch.json(line, guest(tetrarch, manner), "random")["losses"] == 2
    assert faults(tetrarch, "othello") == [reason] * 2
    assert has_stopped_beating(tetrarch)


def test_a_guest_is_charged_its_cpu_time_and_paused_if_it_ponders(tetrarch, python):
    if tetrarch.is_windows and tetrarch.runner:
        pytest.skip("Wine does not count the CPU time of a job")
    line = f"match othello {PATIENT} --games 2 --db games.db"
    tetrarch.run(line, guest(tetrarch, "ponder"), "best:time=200ms,book=off")
    for game in tetrarch.lines("replay othello games.db"):
        own, engine = sorted(
            game["players"].values(), key=lambda it: "best" in it["spec"]
        )
        assert game["reason"] not in FAULTS
        assert 0 < own["cpu_seconds"] < engine["cpu_seconds"] * 0.75


def test_a_suspended_guest_and_its_child_stand_still_between_turns(tetrarch, python):
    def beats(flag):
        line = f"match othello {PATIENT} --games 2 {flag}"
        assert (
            tetrarch.json(line, guest(tetrarch, "play"), "best:time=200ms,book=off")[
                "losses"
            ]
            == 2
        )
        count = (tetrarch.folder / "beat").stat().st_size
        (tetrarch.folder / "beat").unlink()
        return count

    assert beats("--suspend") < beats("") / 2


@pytest.mark.parametrize("is_gentle", [True, False])
def test_no_guest_outlives_ctrl_c_or_a_kill_and_the_database_still_opens(
    tetrarch, python, is_gentle
):
    line = f"match othello {PATIENT} --depth 1 --timeout 400s --games 2 --db games.db"
    with tetrarch.start(line, guest(tetrarch, "hang"), "random") as match:
        try:
            wait_until((tetrarch.folder / "beat").exists)
            time.sleep(3)
            if is_gentle:
                match.send_signal(
                    signal.CTRL_BREAK_EVENT
                    if sys.platform == "win32"
                    else signal.SIGINT
                )
                assert match.wait(60) == 130
        finally:
            match.kill()
    wait_until(lambda: has_stopped_beating(tetrarch))
    tetrarch.run(line, "random", "random")


@pytest.mark.parametrize(
    ("game", "template", "opponent"),
    [
        ("capture --move-limit 80", "--language contest", "random"),
        ("loa --variant 5x5", "--kind function", "random"),
        ("othello", "--language python", "random"),
    ],
)
def test_a_new_bot_in_python_plays(tetrarch, python, game, template, opponent):
    folder = tetrarch.path(tetrarch.folder / "new bot")
    spec = tetrarch.json(f"new-bot {game.split()[0]} {template} --output", folder)[
        "spec"
    ]
    tetrarch.run(f"match {game} {PATIENT} --games 2 --db games.db", spec, opponent)
    assert faults(tetrarch, game.split()[0]) == [None, None]


def test_a_team_that_overruns_is_told_where_it_was(tetrarch, python):
    team = tetrarch.write(
        "slow/myTeam.py",
        """
from captureAgents import CaptureAgent
def createTeam(first, second, isRed): return [Slow(first), Slow(second)]
class Slow(CaptureAgent):
    def chooseAction(self, state):
        while True: pass
""",
    )
    tetrarch.run(f"match capture {PATIENT} --games 2 --db games.db random", team)
    assert faults(tetrarch, "capture") == ["time"] * 2
    assert "myTeam.py, line" in tetrarch.lines("replay capture games.db")[0]["detail"]


def test_a_tournament_of_submissions_runs_and_writes_its_site(tetrarch, python):
    for name in ["first", "second"]:
        tetrarch.write(
            f"in/{name}.py", "def choose_move(it): return it.legal_moves()[0]"
        )
    tetrarch.write(
        "cup.toml",
        'game = "othello"\nsubmissions = "in"\nsandbox = false\ngames_per_pair = 2\nstartup = "120s"\n',
    )
    standings = tetrarch.json("tournament cup.toml --site site")["standings"]
    assert [it["games"] for it in standings] == [2, 2]
    assert (tetrarch.folder / "site/index.html").is_file()
