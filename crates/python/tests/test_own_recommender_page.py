"""Runs the examples of docs/own-recommender.md as a reader would."""

import re
import shlex
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs" / "own-recommender.md").read_text()


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "notebooks-data").symlink_to(ROOT / "notebooks-data")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_python_examples_run_in_order(folder):
    script = "\n".join(example for example in examples("python") if "serve_forever" not in example)
    # A job in the background of a shell starts with interrupts ignored.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    command = [sys.executable, "-c", listen + script.replace("port=8080", "port=0")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            before = []
            for line in process.stdout:
                if line.startswith("http://"):
                    break
                before.append(line)
            with urllib.request.urlopen(line.strip()) as page:
                assert b"<form" in page.read()
        finally:
            process.send_signal(signal.SIGINT)
        after = process.stdout.read()
    assert process.returncode == 0
    assert "mine" in "".join(before) and "short" in after
    assert re.fullmatch(r"c\d+ \d+", after.splitlines()[-1])


def test_the_http_example_runs(folder, command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (server,) = [example for example in examples("python") if "serve_forever" in example]
    (folder / "mine.toml").write_text(examples("toml")[0].replace("9000", str(port)))
    with subprocess.Popen(
        [sys.executable, "-c", server.replace("9000", str(port))], stderr=subprocess.DEVNULL
    ) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            done = command(*shlex.split(examples("sh")[0])[1:])
        finally:
            process.kill()
    assert done.returncode == 0, done.stderr
    assert "cheapest" in done.stdout
