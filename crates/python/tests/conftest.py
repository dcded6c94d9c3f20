import json
import os
import subprocess
from pathlib import Path

import pytest

DATA = Path(__file__).parents[3] / "notebooks-data"


@pytest.fixture(scope="session")
def log():
    return DATA / "simulated-trial.csv"


@pytest.fixture(scope="session")
def cameras():
    return DATA / "cameras.csv"


@pytest.fixture(scope="session")
def command():
    """Runs the `critlab` binary, which is on the path or named by CRITLAB."""

    def run(*arguments):
        binary = os.environ.get("CRITLAB", "critlab")
        return subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def cli(command):
    return lambda *arguments: json.loads(command(*arguments, "--json").stdout)
