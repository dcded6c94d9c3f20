"""critlab beside its baselines, as the tables of docs/performance.md. `benches/run` sets it up and runs it."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from timing import baseline, in_turns, once, row, table

ROOT = Path(__file__).parents[1]
SESSIONS = 700_000
COMPARED = ["critlab", "DuckDB", "Polars", "ratio", "critlab's memory", "leaner peer's"]
MODES = ["steps", "outcomes"]
FROM_PYTHON = """
import sys, time, critlab, polars
frame = polars.read_parquet(sys.argv[1])
start = time.perf_counter()
critlab.analyse(frame).to_dict()
print(f"seconds={time.perf_counter() - start}")
"""


FORMATS = {
    "CSV": "log.csv",
    "CSV, sessions interleaved": "interleaved.csv",
    "JSON Lines": "log.jsonl",
    "Parquet": "log.parquet",
}


class Job(NamedTuple):
    title: str
    command: list[object]


def shape_jobs(folder: Path) -> dict[str, Job]:
    analyse = ["analyse", "--json"]
    return {
        "timed": Job("No `cycle`, ordered by time", [*analyse, folder / "timed.csv"]),
        "events": Job("Events with `shown` rows", [*analyse, folder / "events.csv", "--action", "view=shown"]),
        "joined": Job("`--join` of a users table", [*analyse, folder / "joined.csv", "--join", folder / "users.csv"]),
        "dialogues": Job("Nested JSON dialogues", [*analyse, folder / "dialogues.jsonl"]),
        "convert": Job("`convert` to Parquet", ["convert", folder / "joined.csv", "--out", folder / "clean.parquet"]),
    }


def cycles_played(command: list[object], log: Path) -> int:
    once(*command, "--log", log)
    with log.open() as rows:
        return sum(1 for _ in rows) - 1


def row_of_growth(title: str, size: int, commands: list[list[object]]) -> None:
    runs = in_turns([["critlab", *command] for command in commands], 3)
    row(title, f"{size:,}", *(cell for run in runs for cell in (f"{run.seconds:.2f} s", f"{run.megabytes:.0f} MB")))


class Bench:
    def __init__(self, folder: Path, catalogues: list[Path], rounds: int) -> None:
        self.folder, self.catalogues, self.rounds = folder, catalogues, rounds

    def trial(self, name: str, sessions: int = SESSIONS) -> Path:
        path = self.folder / name
        if not path.exists():
            once(*baseline("make_log.py", sessions, path, *["--interleaved"] * ("interleaved" in name)))
        return path

    def generated(self, kind: str, size: int) -> Path:
        path = self.folder / f"{kind}-{size}.csv"
        if not path.exists():
            once(sys.executable, ROOT / "benches/inputs.py", kind, size, path)
        return path

    def shaped(self, sessions: int = SESSIONS) -> Path:
        folder = self.folder / f"shapes-{sessions}"
        if not folder.exists():
            name = "interleaved.csv" if sessions == SESSIONS else f"interleaved-{sessions}.csv"
            once(*baseline("make_shapes.py", self.trial(name, sessions), folder))
        return folder

    def against(self, name: str, command: list[object], script: str, *arguments: object) -> None:
        peers = [baseline(script, engine, *arguments) for engine in ("duckdb", "polars")]
        ours, *others = in_turns([["critlab", *command], *peers], self.rounds)
        if "--json" in command:
            assert json.loads(ours.output)["accounting"]["kept"] == others[0].printed("sessions")
        speed = min(run.seconds for run in others) / ours.seconds
        memory = f"{ours.megabytes:.0f} MB", f"{min(run.megabytes for run in others):.0f} MB"
        row(name, *(f"{run.seconds:.2f} s" for run in (ours, *others)), f"{speed:.1f}×", *memory)

    def against_engines(self, name: str, log: Path) -> None:
        self.against(name, ["analyse", log, "--json"], "analyse_peers.py", log)

    def analyse(self) -> None:
        table("7 million rows", *COMPARED)
        for name, file in FORMATS.items():
            self.against_engines(name, self.trial(file))
        for shape, job in shape_jobs(self.shaped()).items():
            self.against(job.title, job.command, "shapes_peers.py", shape, self.shaped())

    def python(self) -> None:
        table("from Python", "critlab", "baseline", "ratio")
        log, sample = self.trial("log.parquet"), ROOT / "notebooks-data/simulated-trial.csv"
        pandas = f"import runpy; runpy.run_path({str(baseline('analyse_peers.py')[1])!r}, {{'print': len}})"
        pairs = {
            "a Polars frame of 7 million rows, against Polars": [
                [sys.executable, "-c", FROM_PYTHON, log],
                baseline("analyse_peers.py", "polars-frame", log),
            ],
            "the sample's full report, against pandas and its imports": [
                ["critlab", "analyse", sample, "--out", self.folder / "report"],
                [sys.executable, "-c", pandas, "pandas", sample],
            ],
        }
        for name, commands in pairs.items():
            ours, other = in_turns(commands, self.rounds)
            row(name, f"{ours.seconds:.2f} s", f"{other.seconds:.2f} s", f"{other.seconds / ours.seconds:.1f}×")

    def engine(self) -> None:
        table("catalogue", "strategy", "NumPy cycles/s", "critlab cycles/s", "simulate", "steps", "outcomes")
        for path in self.catalogues or [self.generated("catalogue", size) for size in (1032, 3592, 53_794)]:
            is_large, log = len(path.read_text().splitlines()) > 10_000, self.folder / "played.csv"
            for strategy in ("standard", "incremental", "case-overlap"):
                numpy = once(*baseline("numpy_engine.py", path, strategy, 10 if is_large else 200))
                given = ["--catalogue", path, "--strategy", strategy, "--json"]
                simulate = ["critlab", "simulate", *given, "--sessions", 1000 if is_large else 10_000]
                replays = [["critlab", "replay", log, *given, "--plays=2", "--mode", mode] for mode in MODES]
                cycles, again = cycles_played(simulate, log), cycles_played(replays[1], self.folder / "again.csv")
                played, steps, outcomes = in_turns([simulate, *replays], min(self.rounds, 3))
                rates = [cycles / played.seconds, cycles / steps.seconds, again / outcomes.seconds]
                theirs = [numpy.printed(name) for name in ("simulate", "steps", "simulate")]
                ratios = [f"{rate / other:.0f}×" for rate, other in zip(rates, theirs, strict=True)]
                row(path.stem, strategy, f"{theirs[0]:,.0f}", f"{rates[0]:,.0f}", *ratios)

    def ranking(self) -> None:
        if self.catalogues:
            print("\n" + once(sys.executable, ROOT / "benches/python_ranking.py", *self.catalogues).output, end="")

    def narrow(self) -> None:
        table("5 million rows of CSV", *COMPARED)
        for kind in ("plain", "many-users", "many-groups", "long-sessions", "quoted"):
            self.against_engines(kind, self.generated(kind, 5_000_000))
        once("critlab", "convert", self.generated("plain", 5_000_000), "--out", self.folder / "plain.csv.gz")
        self.against_engines("gzip", self.folder / "plain.csv.gz")

    def growth(self) -> None:
        table("job", "size", "time", "memory", "ten times the size", "memory")
        simulate = "simulate --strategy incremental,informed --sessions 100 --catalogue"
        jobs = [
            ("analyse", "plain", 5_000_000),
            (f"analyse --out {self.folder}/report", "plain", 1_000_000),
            ("check", "plain", 1_000_000),
            ("power", "plain", 1_000_000),
            (simulate, "catalogue", 100_000),
            (simulate, "60-features", 1000),
        ]
        for job, kind, size in jobs:
            commands = [[*job.split(), self.generated(kind, rows)] for rows in (size, 10 * size)]
            row_of_growth(f"{job.split()[0]}{' --out' * ('--out' in job)}, {kind}", size, commands)
        small, large = (shape_jobs(self.shaped(sessions)) for sessions in (SESSIONS // 10, SESSIONS))
        for shape, (title, command) in small.items():
            row_of_growth(title, SESSIONS, [command, large[shape].command])


PARTS = ["analyse", "python", "engine", "ranking", "narrow", "growth"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--catalogues", type=Path, nargs="+", default=[], help="clean CSV files [default: generated]")
    parser.add_argument("--inputs", type=Path, help="a folder to keep the generated inputs in (10 GB)")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.inputs or Path(scratch), arguments.catalogues, arguments.rounds)
        bench.folder.mkdir(exist_ok=True)
        for part in arguments.only:
            getattr(bench, part)()
