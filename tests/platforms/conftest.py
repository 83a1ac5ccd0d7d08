"""Runs a built program, natively or under the emulator that TETRARCH_RUNNER names."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest


class Program:
    def __init__(self, folder):
        self.binary = Path(os.environ["TETRARCH_BINARY"]).resolve()
        self.runner = shlex.split(os.environ.get("TETRARCH_RUNNER", ""))
        self.is_windows = self.binary.suffix == ".exe"
        self.folder = folder
        kept = self.path(folder.parent / "kept")
        self.environment = {
            **os.environ,
            "XDG_CACHE_HOME": kept,
            "XDG_STATE_HOME": kept,
        }

    def path(self, file):
        """As the program's own system spells it."""
        is_wine = self.is_windows and sys.platform != "win32"
        return "Z:" + str(file).replace("/", "\\") if is_wine else str(file)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.path(self.folder / name)

    def start(self, line, *more):
        return subprocess.Popen(
            [*self.runner, self.binary, *line.split(), *more],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def run(self, line, *more, text="", status=0):
        with self.start(line, *more) as process:
            try:
                output, errors = process.communicate(text, timeout=300)
            finally:
                process.kill()
        assert process.returncode == status, errors
        return errors if status else output

    def lines(self, line, *more, text=""):
        output = self.run(f"--json {line}", *more, text=text)
        return [json.loads(line) for line in output.splitlines()]

    def json(self, line, *more, text=""):
        return self.lines(line, *more, text=text)[-1]


@pytest.fixture
def tetrarch(tmp_path):
    folder = tmp_path / "Zoë's bots"
    folder.mkdir()
    return Program(folder)


@pytest.fixture
def python(tetrarch):
    """Skips a test unless the program has a Python of its own system."""
    [found] = (it for it in tetrarch.lines("doctor") if it["name"] == "python3")
    if not found["found"]:
        pytest.skip(found["remedy"])
