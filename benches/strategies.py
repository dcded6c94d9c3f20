"""The tables of docs/strategies.md and docs/replay.md: strategies.py CATALOGUE..., with critlab on the path."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import once, row, table

KINDS = ["exact", "largest-first", "content", "changing"]
USERS = [("exact", 0), ("exact", 0.1), ("exact", 0.2), *((kind, 0.1) for kind in KINDS[1:])]
STRATEGIES = ["standard", "high-support", "random", "incremental", "experience", "informed"]


def critlab(command: str, catalogue: Path, *arguments: object) -> Any:
    return json.loads(once("critlab", command, "--catalogue", catalogue, "--json", *arguments).output)


def simulate(catalogue: Path, kind: str, slip: float, *arguments: object) -> Any:
    return critlab("simulate", catalogue, "--user-kind", kind, "--slip", slip, "--sessions", 2000, *arguments)


def length(own: Any) -> str:
    mean, (low, high) = own["length"]["mean"], own["length"]["ci"]
    return f"{mean:.1f} ± {(high - low) / 2:.1f}" + f" ({own['completion']:.0%})" * (own["completion"] < 0.995)


def lengths(catalogues: list[Path], log: Path) -> None:
    table("catalogue", "user", "slip", *STRATEGIES, "informed against incremental")
    for catalogue in catalogues:
        for kind, slip in USERS:
            simulate(catalogue, kind, slip, "--strategy=incremental", "--seed=1", "--log", log)
            given = ["--strategy", ",".join(STRATEGIES), "--history", log, "--baseline=incremental"]
            results = simulate(catalogue, kind, slip, *given)
            by_name = {own["name"]: own for own in results["strategies"]}
            change = next(own["relative"] for own in results["comparisons"] if own["b"] == "informed")
            gain = "{:.0%} [{:.0%}, {:.0%}]".format(change["estimate"], *change["ci"]).replace("-", "−")
            row(catalogue.stem, kind, slip, *(length(by_name[name]) for name in STRATEGIES), gain)


def cost(catalogues: list[Path]) -> None:
    table("catalogue", "informed's time for a cycle, over incremental's")
    for catalogue in catalogues:
        per_cycle = []
        for strategy in ("informed", "incremental"):
            run = once(
                "critlab", "simulate", "--catalogue", catalogue, "--strategy", strategy, "--sessions=20000", "--json"
            )
            own = json.loads(run.output)["strategies"][0]
            per_cycle.append(run.seconds / (own["sessions"] + sum(cycle["n"] for cycle in own["per_cycle"])))
        row(catalogue.stem, f"{per_cycle[0] / per_cycle[1]:.1f}×")


def predictions(catalogues: list[Path], log: Path) -> None:
    """From a log made under `standard`, replay's mean length over what the same users really get, minus 1."""
    names = ["standard", "incremental", "informed"]
    table("catalogue", "user", *names)
    for catalogue in catalogues:
        for kind in KINDS:
            simulate(catalogue, kind, 0.1, "--compound=0.7", "--strategy=standard", "--log", log)
            truth = simulate(catalogue, kind, 0.1, "--compound=0.7", "--strategy", ",".join(names))["strategies"]
            outcomes = critlab("replay", catalogue, log, "--mode=outcomes", "--strategy", ",".join(names))["outcomes"]
            real = {own["name"]: own["length"]["mean"] for own in truth}
            misses = {own["strategy"]: own["length"]["mean"] / real[own["strategy"]] - 1 for own in outcomes}
            row(catalogue.stem, kind, *(f"{misses[name]:+.1%}".replace("-", "−") for name in names))


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        lengths(paths, Path(scratch, "past.csv"))
        cost(paths)
        predictions(paths, Path(scratch, "log.csv"))
