"""Runs a command several times, and keeps its median time and its peak memory."""

import re
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

BASELINES = Path(__file__).with_name("baselines")
# A process starts with its parent's peak memory, so each command is started by a small one.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str

    def printed(self, name: str) -> float:
        """A figure that the command printed as `name=value`."""
        return float(re.findall(rf"{name}=([\d.]+)", self.output)[0])


def once(*command: object) -> Run:
    done = subprocess.run([sys.executable, "-Sc", LAUNCHER, *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    seconds, kilobytes = map(float, done.stderr.split()[-2:])
    return Run(seconds, kilobytes / 1024, done.stdout)


def in_turns(commands: list[list[object]], rounds: int) -> list[Run]:
    """The median run of each command. They take turns, so that a busy moment slows all alike.

    One that prints `seconds=` is timed by that, which leaves out Python's start and imports.
    """

    def timed(run: Run) -> Run:
        return Run(run.printed("seconds"), run.megabytes, run.output) if "seconds=" in run.output else run

    def median(runs: tuple[Run, ...]) -> Run:
        middle = statistics.median_low(run.seconds for run in runs)
        return next(run for run in runs if run.seconds == middle)

    every_round = [[timed(once(*command)) for command in commands] for _ in range(rounds)]
    return [median(runs) for runs in zip(*every_round, strict=True)]


def baseline(script: str, *arguments: object) -> list[object]:
    return [sys.executable, BASELINES / script, *arguments]


def table(*titles: str) -> None:
    print()
    row(*titles)
    print("|:--|" + "--:|" * (len(titles) - 1))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
