"""What the tests share."""

import json
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs the package's command, and returns its lines of JSON."""

    def run(*words):
        words = [sys.executable, "-m", "tetrarch", "--json", *words]
        done = subprocess.run(
            words, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run
