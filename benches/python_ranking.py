"""A vectorised ranking written in Python, simulated by critlab, against the whole engine written in NumPy.

python_ranking.py CATALOGUE... prints a table of cycles a second. Both sides rank by similarity, offer the rarest
critiques and play a user who never slips, so they do the same job. The catalogues need a column `price`.
"""

import sys
import time
from pathlib import Path

import critlab
import numpy as np
from timing import baseline, once, row, table

ROUNDS = 3


def by_similarity(state: critlab.State) -> np.ndarray:
    return state.similarity


def by_similarity_and_price(state: critlab.State) -> np.ndarray:
    """Also takes a column from the data frame in every call, which changes no rank."""
    return state.similarity + 0 * np.nan_to_num(state.catalogue["price"].to_numpy()[state.eligible])


def cycles_a_second(path: Path, strategy: critlab.Strategy, sessions: int) -> float:
    start = time.perf_counter()
    results = critlab.simulate(path, strategy=strategy, sessions=sessions)
    seconds = time.perf_counter() - start
    return float(results.table("sessions")["length"].sum() / seconds)


def main(paths: list[Path]) -> None:
    table("catalogue", "NumPy engine", "Python ranking", "ratio", "with a pandas column", "ratio")
    for path in paths:
        is_large = len(path.read_text().splitlines()) > 10_000
        command = baseline("numpy_engine.py", path, "standard", 10 if is_large else 200)
        theirs = max(once(*command).printed("simulate") for _ in range(ROUNDS))
        cells = []
        for ranking in [by_similarity, by_similarity_and_price]:
            strategy = critlab.Strategy("mine", ranking)
            rate = max(cycles_a_second(path, strategy, 100 if is_large else 2000) for _ in range(ROUNDS))
            cells += [f"{rate:,.0f}", f"{rate / theirs:.1f}×"]
        row(path.stem, f"{theirs:,.0f}", *cells)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
