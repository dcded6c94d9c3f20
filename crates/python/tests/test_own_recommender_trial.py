"""Strategies of one's own in the web trial, with a participant who sends its forms."""

import os
import random
import re
import subprocess
import sys
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import critlab
import imitation
import pandas as pd

SERVE_FROM_PYTHON = """
import sys, critlab, imitation
mine = critlab.Strategy("mine", imitation.ranking, imitation.selector)
trial = {"training": 0, "targets": False, "questions": []}
critlab.serve(sys.argv[1], db=sys.argv[2], port=0, strategy=[mine], trial=trial)
"""


class Participant:
    def __init__(self, address):
        self.address = address
        self.browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor)
        self.load(address)
        self.submit(agree="yes")

    def load(self, url, form=None):
        with self.browser.open(url, form, timeout=60) as response:
            self.url, self.page = response.url, response.read().decode()

    def form(self, **fields):
        """The address and the body of the page's form."""
        hidden = dict(re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', self.page))
        action = re.findall(r'action="(.*?)"', self.page)[-1]
        return self.address + action, urllib.parse.urlencode(hidden | fields).encode()

    def submit(self, **fields):
        self.load(*self.form(**fields))

    def start(self):
        self.submit(position=re.search(r'name="position" value="(\d+)"', self.page)[1])

    def critiques(self):
        return re.findall(r'name="do" value="((?:unit|offer)-\d+)"(?![^>]* disabled)', self.page)

    def play_a_task(self, seed):
        self.start()
        choices = random.Random(seed)
        for _ in range(8):
            self.submit(do=choices.choice(self.critiques()))
        self.submit(do="accept")


@contextmanager
def serving(command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parent) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def serve_over_http(imitator, cameras, folder):
    settings = f"[strategies.mine]\nurl = '{imitator.url}'\n[trial]\ntraining = 0\ntargets = false"
    (folder / "mine.toml").write_text(settings)
    options = ["--catalogue", cameras, "--config", folder / "mine.toml", "--db", folder / "trial.db"]
    return serving([os.environ.get("CRITLAB", "critlab"), "serve", *options, "--strategy", "mine", "--port", "0"])


def assert_made_by_incremental(database, cameras, **mine):
    """Every item and offer is the built-in strategy's, and the log is audited under its own strategy too."""
    for name, options in [("incremental", {"strategy": "incremental"}), ("mine", mine)]:
        steps = critlab.replay(database, cameras, mode="steps", **options).table("steps").set_index("strategy")
        assert steps.loc[name, ["cycles", "same_item", "same_offers"]].to_list() == [36, 1, 1]


def play_every_task(address):
    participant = Participant(address)
    for task in range(4):
        participant.play_a_task(task)


def test_a_python_imitation_serves_as_incremental_does(cameras, tmp_path):
    with serving([sys.executable, "-c", SERVE_FROM_PYTHON, cameras, tmp_path / "trial.db"]) as address:
        play_every_task(address)
    mine = critlab.Strategy("mine", imitation.ranking, imitation.selector)
    assert_made_by_incremental(tmp_path / "trial.db", cameras, strategy=mine)


def test_an_http_imitation_serves_as_incremental_does(imitator, cameras, tmp_path):
    with serve_over_http(imitator, cameras, tmp_path) as address:
        play_every_task(address)
    assert len(imitator.calls) == 36
    assert_made_by_incremental(tmp_path / "trial.db", cameras, strategy="mine", config=tmp_path / "mine.toml")


def test_a_participant_tries_again_and_no_cycle_is_asked_for_twice(imitator, cameras, tmp_path, command):
    with serve_over_http(imitator, cameras, tmp_path) as address:
        participant = Participant(address)
        imitator.is_down = True
        participant.start()
        imitator.is_down = False
        participant.start()
        button = participant.critiques()[0]

        imitator.is_down = True
        participant.submit(do=button)
        assert "Try again" in participant.page and "status 500" not in participant.page
        imitator.is_down = False
        participant.load(participant.url)
        assert len(imitator.calls) == 3

        # The same form twice at once, once more later, and a reload.
        form = participant.form(do=button)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda _: participant.load(*form), range(2)))
        participant.load(*form)
        participant.load(participant.url)
        assert len(imitator.calls) == 4 and imitator.calls[2] == imitator.calls[3]
        participant.submit(do="accept")
    assert command("convert", tmp_path / "trial.db", "--out", tmp_path / "log.csv").returncode == 0
    log = pd.read_csv(tmp_path / "log.csv")
    assert log["failures"].fillna(0).to_list() == [2, 0] and (log["waited"] > 0).all()
