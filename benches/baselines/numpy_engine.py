"""The engine as a careful researcher would write it in NumPy: the baseline for `simulate` and `replay`.

numpy_engine.py CATALOGUE STRATEGY SESSIONS simulates that many sessions, replays their steps, and prints the
cycles a second of each. It reads clean CSV whose first column is the id.
"""

from __future__ import annotations

import itertools
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

Critique = tuple[int, ...]
Entry = tuple[int, str, float]
EPS = 1e-9
# name -> (incremental ranking, offer selector)
STRATEGIES = {
    "unit": (False, "none"),
    "standard": (False, "low-support"),
    "standard-diversity": (False, "product"),
    "incremental": (True, "low-support"),
    "incremental-diversity": (True, "product"),
    "feature-overlap": (False, "feature"),
    "case-overlap": (False, "case"),
}


class Catalogue:
    def __init__(self, frame: pd.DataFrame) -> None:
        frame = frame.iloc[:, 1:]
        self.names = list(frame.columns)
        self.numeric = [frame[c].dtype.kind in "if" for c in frame]
        columns = []
        for name, numeric in zip(self.names, self.numeric, strict=True):
            codes = frame[name] if numeric else pd.Series(pd.factorize(frame[name])[0]).replace(-1, np.nan)
            columns.append(codes.to_numpy(float))
        self.x = np.array(columns)  # feature x case; NaN is missing
        self.span = np.nanmax(self.x, 1) - np.nanmin(self.x, 1)
        self.units = [(f, op) for f, n in enumerate(self.numeric) for op in (("<", ">") if n else ("=", "!="))]
        self.n = self.x.shape[1]

    @classmethod
    def read(cls, path: str) -> Catalogue:
        first = pd.read_csv(path, nrows=0).columns[0]
        return cls(pd.read_csv(path, dtype={first: str}, keep_default_na=False, na_values=[""]))

    def holds(self, f: int, op: str, v: float) -> np.ndarray:
        x = self.x[f]
        if op == "!=":
            return (x < v) | (x > v)
        return x < v if op == "<" else x > v if op == ">" else x == v

    def similarity(self, case: int) -> np.ndarray:
        features = range(len(self.names))
        total = np.zeros(self.n)
        for f in features:
            x, v = self.x[f], self.x[f, case]
            local = 1 - abs(x - v) / self.span[f] if self.numeric[f] and self.span[f] else x == v
            total += np.nan_to_num(local)
        return total / len(features)


def best(score: np.ndarray) -> int:
    return int(np.argmax(score >= score.max() - EPS))


def superseded(old: Entry, new: Entry) -> bool:
    (f, _, w), (g, b, v) = old, new
    if f != g:
        return False
    if b == "<":
        return w >= v
    if b == ">":
        return w <= v
    return True if b == "=" else w == v


def as_int(mask: np.ndarray) -> int:
    return int.from_bytes(np.packbits(mask).tobytes(), "big")


@dataclass
class Session:
    cat: Catalogue
    strategy: str
    current: int
    k: int = 3
    min_support: float = 0.25
    max_size: int = 3
    alpha: float = 0.5

    def __post_init__(self) -> None:
        self.remaining = np.ones(self.cat.n, bool)
        self.remaining[self.current] = False
        self.model: list[Entry] = []

    def patterns(self) -> np.ndarray:
        c = self.cat
        return np.array([c.holds(f, op, c.x[f, self.current]) & self.remaining for f, op in c.units])

    def mine(self, patterns: np.ndarray) -> Iterator[tuple[Critique, int]]:
        sets = [as_int(p) for p in patterns]
        floor = max(1, self.min_support * self.remaining.sum() - EPS)
        frequent = [u for u, s in enumerate(sets) if s.bit_count() >= floor]
        for size in range(2, self.max_size + 1):
            for combo in itertools.combinations(frequent, size):
                cases = sets[combo[0]]
                for u in combo[1:]:
                    cases &= sets[u]
                if cases.bit_count() >= floor:
                    yield combo, cases

    def offers(self, patterns: np.ndarray) -> list[Critique]:
        selector = STRATEGIES[self.strategy][1]
        if selector == "none":
            return []
        left = int(self.remaining.sum())
        pool = sorted(self.mine(patterns), key=lambda m: (m[1].bit_count(), -len(m[0]), m[0]))
        if selector == "low-support":
            return [combo for combo, _ in pool[: self.k]]
        chosen, units, covered = [], set(), 0
        while pool and len(chosen) < self.k:

            def quality(combo: Critique, cases: int, units: set[int] = units, covered: int = covered) -> float:
                rare = 1 - cases.bit_count() / left
                if selector == "case":
                    fresh = 1 - (cases & covered).bit_count() / (cases | covered).bit_count()
                else:
                    fresh = 1 - len(units & set(combo)) / len(units | set(combo))
                return rare * fresh if selector == "product" else self.alpha * rare + (1 - self.alpha) * fresh

            combo, cases = pool.pop(best(np.array([quality(*m) for m in pool])))
            chosen.append(combo)
            units |= set(combo)
            covered |= cases
        return chosen

    def scores(self, critique: Critique) -> np.ndarray:
        """Updates the user model and scores every case; a case that is out scores -inf."""
        c, ok = self.cat, self.remaining.copy()
        for u in critique:
            f, op = c.units[u]
            new = (f, op, c.x[f, self.current])
            ok &= c.holds(*new)
            self.model = [old for old in self.model if not superseded(old, new)] + [new]
        score = c.similarity(self.current)
        if STRATEGIES[self.strategy][0]:
            score = 0.75 * np.mean([c.holds(*m) for m in self.model], 0) + 0.25 * score
        return np.where(ok, score, -np.inf)

    def show(self, case: int) -> None:
        self.current = case
        self.remaining[case] = False


def play(session: Session, target: int, rng: np.random.Generator, limit: int = 200) -> Iterator[tuple[int, Critique]]:
    """A user who never slips. Yields each cycle's item and critique."""
    for cycle in itertools.count(1):
        patterns = session.patterns()
        offers = session.offers(patterns)
        toward = np.flatnonzero(patterns[:, target])
        if session.current == target or not len(toward) or cycle == limit:
            yield session.current, ()
            return
        fitting = [o for o in offers if patterns[list(o), target].all()]
        critique = fitting[0] if fitting else (int(rng.choice(toward)),)
        yield session.current, critique
        session.show(best(session.scores(critique)))


def replay_steps(cat: Catalogue, strategy: str, cycles: list[tuple[int, Critique]]) -> Iterator[tuple[bool, bool, int]]:
    """For each critique: whether it is on offer, whether the same item follows, and the rank of the goal."""
    session, goal = Session(cat, strategy, cycles[0][0]), cycles[-1][0]
    for (_, critique), (following, _) in itertools.pairwise(cycles):
        is_offered = critique in session.offers(session.patterns())
        scores = session.scores(critique)
        yield is_offered, best(scores) == following, 1 + int((scores > scores[goal]).sum())
        session.show(following)
    session.offers(session.patterns())  # The last cycle has offers to compare too.


def main(path: str, strategy: str, sessions: str) -> None:
    cat, rng = Catalogue.read(path), np.random.default_rng(1)
    tasks = [rng.choice(cat.n, 2, replace=False).tolist() for _ in range(int(sessions))]
    start = time.perf_counter()
    log = [list(play(Session(cat, strategy, first), target, rng)) for first, target in tasks]
    played = time.perf_counter()
    steps = [step for cycles in log for step in replay_steps(cat, strategy, cycles)]
    assert all(same_item for _, same_item, _ in steps)
    cycles = sum(map(len, log))
    print(f"simulate={cycles / (played - start):.0f} steps={cycles / (time.perf_counter() - played):.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
