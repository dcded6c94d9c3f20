"""The tables of docs/simulation.md: strategies.py CATALOGUE..., with critlab on the path."""

import json
import resource
import sys
import tempfile
from pathlib import Path
from typing import Any

from people import ARTIFICIAL, HAND_MADE, UNSEEN, critlab
from timing import once, row, table

STRATEGIES = ["incremental", "informed", "adaptive"]
BASELINES = ["standard", "high-support", "random", "incremental", "experience", "informed"]


def simulate(catalogue: Path, kind: str, *arguments: object) -> dict[str, Any]:
    slip = ["--slip=0.1"] if kind in ARTIFICIAL else []
    results = critlab("simulate", catalogue, "--user-kind", kind, *slip, "--sessions=2000", *arguments)
    return {group["name"]: group for group in results["strategies"]}


def length(group: Any) -> str:
    mean, (low, high) = group["length"]["mean"], group["length"]["ci"]
    completion = f" ({group['completion']:.0%})" if group["completion"] < 0.995 else ""
    return f"{mean:.1f} ± {(high - low) / 2:.1f}{completion}"


def change(group: Any, base: Any) -> str:
    return f"{group['length']['mean'] / base['length']['mean'] - 1:+.0%}".replace("-", "−")


def lengths(catalogues: list[Path]) -> None:
    table("catalogue", "people", *STRATEGIES, "informed against incremental", "adaptive against incremental")
    for catalogue in catalogues:
        for kind in ARTIFICIAL + HAND_MADE + UNSEEN:
            groups = simulate(catalogue, kind, "--strategy", ",".join(STRATEGIES))
            changes = [change(groups[name], groups["incremental"]) for name in ("informed", "adaptive")]
            row(catalogue.stem, kind, *(length(groups[name]) for name in STRATEGIES), *changes)


def baselines(catalogues: list[Path], log: Path) -> None:
    table("catalogue", *BASELINES)
    for catalogue in catalogues:
        simulate(catalogue, "exact", "--strategy=incremental", "--seed=1", "--log", log)
        groups = simulate(catalogue, "exact", "--strategy", ",".join(BASELINES), "--history", log)
        row(catalogue.stem, *(length(groups[name]) for name in BASELINES))


def with_history(catalogue: Path, log: Path) -> None:
    """The history is 608 sessions of other people of the same kind, under `incremental`."""
    table(f"people, on {catalogue.stem}", "adaptive, with a history against without")
    for kind in HAND_MADE:
        past = ["--strategy=incremental", "--people=76", "--sessions=608", "--seed=1", "--log", log]
        critlab("simulate", catalogue, "--user-kind", kind, *past)
        without = simulate(catalogue, kind, "--strategy=adaptive")
        learned = simulate(catalogue, kind, "--strategy=adaptive", "--history", log)
        row(kind, change(learned["adaptive"], without["adaptive"]))


def microseconds_per_cycle(catalogue: Path, strategy: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run = once("critlab", "simulate", "--catalogue", catalogue, "--strategy", strategy, "--sessions=5000", "--json")
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    group = json.loads(run.output)["strategies"][0]
    return float(1e6 * seconds / (group["sessions"] + sum(cycle["n"] for cycle in group["per_cycle"])))


def cost(catalogues: list[Path]) -> None:
    table("processor time for a cycle", *STRATEGIES)
    for catalogue in catalogues:
        row(catalogue.stem, *(f"{microseconds_per_cycle(catalogue, name):.0f} µs" for name in STRATEGIES))


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[1:]]
    lengths(paths)
    with tempfile.TemporaryDirectory() as scratch:
        baselines(paths, Path(scratch, "past.csv"))
        with_history(paths[0], Path(scratch, "past.csv"))
    cost(paths)
