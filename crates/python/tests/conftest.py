import json
import os
import subprocess
import threading
from pathlib import Path

import imitation
import pandas as pd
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


class Imitator:
    """The imitation of `incremental` over HTTP. It keeps its calls, and fails while `is_down`."""

    def __init__(self, catalogue):
        self.catalogue = catalogue
        self.calls = []
        self.is_down = False
        self.server = imitation.server(self.respond)
        self.url = f"http://127.0.0.1:{self.server.server_port}/"

    def respond(self, call):
        self.calls.append(call)
        if self.is_down:
            return None
        return imitation.answer(self.catalogue.set_index("id").drop(columns="name"), call)


@pytest.fixture
def imitator(cameras):
    imitator = Imitator(pd.read_csv(cameras))
    threading.Thread(target=imitator.server.serve_forever, args=[0.01]).start()
    yield imitator
    imitator.server.shutdown()
    imitator.server.server_close()
