"""The command's link to Dask. The command starts it, and trades lines of JSON with it.

In come `{"number", "function", "task", "bundles"}`, where bundles are the files that the task needs.
Out go `{"played": [number, result]}`, `{"workers": workers' threads}`, and at most one `{"refusal"}`
or `{"failure"}`. It never sees a database or a data set, and it ends when its input does.
"""

import json
import logging
import os
import queue
import sys
import tempfile
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import dask
from distributed import Client, Future, KilledWorker, LocalCluster, get_worker

from . import _native

CONNECT_SECONDS = 10
#: How often the workers are counted.
CENSUS_SECONDS = 2.0
#: Dask itself tries a few workers each time.
MAX_ATTEMPTS = 10
#: Dask's watch over itself would take a twentieth of the cores that it shares with the games.
LOCAL_SETTINGS = {
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.worker.memory.monitor-interval": "10s",
    "distributed.worker.profile.enabled": False,
}


def play(function: str, task: str, *bundles: bytes) -> str:
    """Runs on a worker."""
    if function == "play_shard":
        return _native.play_shard(task, bundles)
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        return _native.work(task, bundles, scratch)


@dataclass
class Task:
    number: int
    function: str
    task: str
    bundles: list[str]
    attempts: int = 0


@contextmanager
def connected(address: str, jobs: int) -> Iterator[Client]:
    if address != "local":
        is_file = "://" not in address and (
            address.endswith(".json") or os.path.isfile(address)
        )
        if is_file and not os.path.isfile(address):
            raise _native.InputError(f"{address}: there is no such file of a scheduler")
        place = {"scheduler_file" if is_file else "address": address}
        try:
            client = Client(**place, timeout=CONNECT_SECONDS)
        except (OSError, ValueError, KeyError) as error:
            raise _native.InputError(
                f"no Dask scheduler answers at {address}: {error}"
            ) from None
        with client:
            yield client
        return
    with (
        dask.config.set(LOCAL_SETTINGS),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        LocalCluster(
            n_workers=jobs,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=folder,
            memory_limit=None,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


class Link:
    def __init__(
        self, client: Client, output: TextIO, events: "queue.Queue[Any]"
    ) -> None:
        self.client = client
        self.output = output
        self.events = events
        self.bundles: dict[str, Future[bytes]] = {}
        self.running: dict[Future[str], Task] = {}
        self.workers: int | None = None

    def bundle(self, path: str) -> "Future[bytes]":
        # As a task it stays with the scheduler, and so outlives any worker.
        if path not in self.bundles:
            key = f"bundle-{uuid.uuid4().hex}"
            self.bundles[path] = self.client.submit(
                bytes, Path(path).read_bytes(), key=key
            )
        return self.bundles[path]

    def submit(self, task: Task) -> None:
        task.attempts += 1
        bundles = map(self.bundle, task.bundles)
        future = self.client.submit(
            play, task.function, task.task, *bundles, pure=False, priority=-task.number
        )
        self.running[future] = task
        future.add_done_callback(self.events.put)

    def collect(self, future: "Future[str]") -> None:
        task = self.running.pop(future)
        try:
            games = future.result()
        except KilledWorker:
            if task.attempts >= MAX_ATTEMPTS:
                raise
            for path in task.bundles:
                self.bundles.pop(path, None)
            self.submit(task)
        else:
            print(f'{{"played": [{task.number}, {games}]}}', file=self.output)

    def count_workers(self) -> None:
        workers = sum(self.client.nthreads().values())
        if workers != self.workers:
            print(json.dumps({"workers": workers}), file=self.output)
            if not workers:
                print(
                    "note: the cluster has no workers; waiting for some",
                    file=sys.stderr,
                )
        self.workers = workers

    def serve(self) -> None:
        census = 0.0
        while True:
            if time.monotonic() >= census:
                self.count_workers()
                census = time.monotonic() + CENSUS_SECONDS
            try:
                event = self.events.get(timeout=CENSUS_SECONDS)
            except queue.Empty:
                continue
            if event is None:
                return
            if isinstance(event, Task):
                self.submit(event)
            else:
                self.collect(event)


def read_tasks(events: "queue.Queue[Any]") -> None:
    try:
        # Not sys.stdin, whose lock this thread would still hold when Python ends.
        with open(os.dup(0), encoding="utf-8") as lines:
            for line in lines:
                events.put(Task(**json.loads(line)))
    except ValueError:
        pass  # The command was killed within a line.
    finally:
        events.put(None)


def main(address: str, jobs: int) -> None:
    # Whatever else prints, here or in a worker, must not reach the command.
    output = open(os.dup(1), "w", buffering=1, encoding="utf-8")  # noqa: SIM115
    os.dup2(2, 1)
    warnings.filterwarnings("ignore", "Sending large graph")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    events: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=read_tasks, args=[events], daemon=True).start()
    try:
        with connected(address, jobs) as client:
            Link(client, output, events).serve()
    except BrokenPipeError:
        pass
    except _native.InputError as error:
        print(json.dumps({"refusal": str(error)}), file=output)
    except Exception as error:  # noqa: BLE001
        cause = f"the cluster has failed ({type(error).__name__}: {error}); the same command resumes"
        print(json.dumps({"failure": cause}), file=output)
