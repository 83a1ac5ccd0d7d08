"""Tournaments on Dask, with real worker processes."""

import contextlib
import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import tetrarch
from distributed import Client, LocalCluster

PLAYERS = "".join(
    f"[[players]]\nspec = 'best:nodes={nodes}'\n" for nodes in (2000, 3000, 4000)
)
LONG = f"game = 'othello'\nseed = 0\ngames_per_pair = 60\n{PLAYERS}"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("workers"),
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def stored():
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect("file:t.db?mode=rw", uri=True)) as database,
    ):
        return database.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0


def start(cluster):
    """A run that has stored its first games."""
    words = [
        sys.executable,
        "-m",
        "tetrarch",
        "tournament",
        "t.toml",
        "--cluster",
        cluster,
    ]
    run = subprocess.Popen([*words, "--jobs=2"], stdout=subprocess.DEVNULL)
    while not stored():
        assert run.poll() is None
        time.sleep(0.01)
    return run


def test_a_killed_worker_changes_no_standing(client):
    for name in ("here.toml", "t.toml"):
        Path(name).write_text(LONG)
    run = start(client.scheduler.address)
    busy = [worker for worker, tasks in client.processing().items() if tasks]
    os.kill(client.run(os.getpid, workers=busy[:1])[busy[0]], signal.SIGKILL)
    assert run.wait() == 0
    assert (stored(), tetrarch.standings("t.db")) == (
        180,
        tetrarch.tournament("here.toml").standings,
    )
    client.wait_for_workers(2)


@pytest.mark.filterwarnings("ignore:broken is broken")
@pytest.mark.parametrize(
    ("game", "keys"), [("capture", "move_limit = 40"), ("fruit", "")]
)
def test_submissions_travel_and_their_games_are_the_built_in_runners(
    client, command, game, keys
):
    command("new-bot", game, "--language=contest", "--output=entries/sound")
    Path("entries/broken").mkdir()
    (main,) = Path("entries/sound").iterdir()
    Path("entries/broken", main.name).write_text("(")
    listed = (
        f"[[players]]\nspec = 'random'\n[[players]]\nspec = '{main}'\nname = 'listed'"
    )
    Path("t.toml").write_text(
        f"game = '{game}'\nsubmissions = 'entries'\n{keys}\n{listed}"
    )
    Path("scheduler.json").write_text(json.dumps({"address": client.scheduler.address}))
    result = tetrarch.tournament("t.toml", cluster="scheduler.json")
    faults = {line.name: line.faults for line in result.standings}
    assert faults == {"sound": 0, "listed": 0, "random": 0, "broken": 6}
    assert tetrarch.tournament("t.toml").played_now == 0


def test_a_local_cluster_keeps_to_loopback_and_ends_with_a_killed_run():
    Path("t.toml").write_text(LONG.replace("= 60", "= 10000"))
    run = start("local")
    family = psutil.Process(run.pid).children(recursive=True)
    hosts = {
        link.laddr.ip for process in family for link in process.net_connections("inet")
    }
    run.kill()
    run.wait()
    assert hosts == {"127.0.0.1"}
    for process in family:
        with contextlib.suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)


def test_a_scheduler_that_is_not_there_is_named():
    Path("t.toml").write_text(LONG)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in ("missing.json", f"tcp://127.0.0.1:{closed.getsockname()[1]}"):
            with pytest.raises(tetrarch.InputError, match=address):
                tetrarch.tournament("t.toml", cluster=address)
    assert stored() == 0


def test_a_match_on_a_cluster_is_the_same_match(client, command):
    command("new-bot", "capture", "--language", "contest", "--output", "team")
    words = ["match", "capture", "team/myTeam.py", "attacker", "--games=6"]
    words += ["--move-limit=200", "--rules=kill=2", "--margin=20s"]
    cluster = f"--cluster={client.scheduler.address}"
    [here] = command(*words, "--db=here.db")
    [there] = command(*words, "--db=there.db", cluster)
    assert there["faults"] == {"a": 0, "b": 0}
    assert here["played_now"] == there["played_now"] == 6

    def games(name):
        with contextlib.closing(sqlite3.connect(name)) as database:
            return set(database.execute("SELECT identity, moves FROM games"))

    assert games("here.db") == games("there.db")


def test_tuning_and_ablation_on_a_cluster_find_what_they_do_here(client, command):
    cluster = f"--cluster={client.scheduler.address}"
    ablate = ["ablate", "capture", "--player=attacker", "--parameters=chase,bank"]
    tune = ["tune", "loa", "--player=classic", "--method=spsa", "--nodes=100"]
    for words in (ablate, [*tune, "--check-games=4"]):
        command(*words, "--games=16", "--jobs=2", "--output=here")
        command(*words, "--games=16", "--jobs=2", "--output=there", cluster)
        assert Path("here.csv").read_text() == Path("there.csv").read_text()
        for file in [*Path().glob("here*"), *Path().glob("there*")]:
            file.unlink()
