"""The tables of docs/replay.md: people.py CATALOGUE..., with critlab on the path.

For each kind of person, a log under one strategy is replayed, and the prediction is set against what other people of
the same kind really get under each strategy.
"""

import json
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import once, row, table

ARTIFICIAL = ["exact", "largest-first", "content", "changing"]
HAND_MADE = ["shopper", "tolerant", "impatient", "methodical"]
# These two were written after the model was settled.
UNSEEN = ["satisficer", "wanderer"]
# Each strategy whose log is replayed, with the seed of its people.
LOGGED = {"incremental": 12}
TRIED = ["standard", "incremental", "informed"]
TRUE_SESSIONS = 4000


@dataclass(frozen=True)
class Prediction:
    catalogue: str
    kind: str
    logged: str
    strategy: str
    # The predicted mean length over the true one, minus 1.
    miss: float
    has_verdict: bool
    # Whether the interval of the change from the logged strategy holds the true change.
    holds_truth: bool


def critlab(command: str, catalogue: Path, *arguments: object) -> Any:
    return json.loads(once("critlab", command, "--catalogue", catalogue, "--json", *arguments).output)


def simulate(catalogue: Path, kind: str, *arguments: object) -> Any:
    flaws = ["--slip=0.1", "--compound=0.7"] if kind in ARTIFICIAL else []
    return critlab("simulate", catalogue, "--user-kind", kind, *flaws, *arguments)


def predict(catalogue: Path, kind: str, log: Path) -> list[Prediction]:
    tried = ["--strategy", ",".join(TRIED)]
    groups = simulate(catalogue, kind, *tried, "--sessions", TRUE_SESSIONS, "--seed=1000")["strategies"]
    truth = {group["name"]: group["length"]["mean"] for group in groups}
    predictions = []
    for logged, seed in LOGGED.items():
        simulate(catalogue, kind, "--strategy", logged, "--people=76", "--sessions=608", "--seed", seed, "--log", log)
        for outcome in critlab("replay", catalogue, log, "--mode=outcomes", *tried)["outcomes"]:
            strategy, difference = outcome["strategy"], outcome["difference"]
            miss = outcome["length"]["mean"] / truth[strategy] - 1
            has_verdict = difference is not None and difference["verdict"] != "untestable"
            low, high = difference["relative"]["ci"] if has_verdict else (0, 0)
            holds_truth = has_verdict and low <= truth[strategy] / truth[logged] - 1 <= high
            predictions.append(Prediction(catalogue.stem, kind, logged, strategy, miss, has_verdict, holds_truth))
            print(predictions[-1], file=sys.stderr, flush=True)
    return predictions


def summarise(name: str, predictions: list[Prediction]) -> None:
    misses = [abs(prediction.miss) for prediction in predictions]
    comparisons = [prediction for prediction in predictions if prediction.strategy != prediction.logged]
    verdicts = [comparison for comparison in comparisons if comparison.has_verdict]
    row(
        name,
        f"{statistics.median(misses):.1%}",
        f"{sum(miss <= 0.15 for miss in misses)} of {len(misses)}",
        f"{max(misses):.0%}",
        f"{len(verdicts)} of {len(comparisons)}",
        f"{sum(verdict.holds_truth for verdict in verdicts)} of {len(verdicts)}",
    )


def main(catalogues: list[Path]) -> None:
    kinds = ARTIFICIAL + HAND_MADE + UNSEEN
    predictions = []
    with tempfile.TemporaryDirectory() as scratch:
        for catalogue in catalogues:
            for kind in kinds:
                predictions += predict(catalogue, kind, Path(scratch, "log.parquet"))
    table("people", "median miss", "within 15%", "worst miss", "get a verdict", "interval holds the truth")
    for kind in kinds:
        summarise(f"`{kind}`", [prediction for prediction in predictions if prediction.kind == kind])
    summarise("all", predictions)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
