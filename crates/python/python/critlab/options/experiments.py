"""The keywords of `replay` and `simulate`."""

from typing import Literal

from critlab.options.figures import FigureOptions
from critlab.options.reading import FileOptions, LogOptions
from critlab.options.strategies import StrategyOptions

UserKind = Literal[
    "exact",
    "largest-first",
    "content",
    "changing",
    "shopper",
    "tolerant",
    "impatient",
    "methodical",
    "satisficer",
    "wanderer",
]


class ReplayOptions(LogOptions, StrategyOptions, FigureOptions, total=False):
    mode: Literal["steps", "outcomes"]
    plays: int
    limit: int


class SimulateOptions(FileOptions, StrategyOptions, FigureOptions, total=False):
    sessions: int
    leave_one_out: bool
    slip: float
    compound: float
    limit: int
    user_kind: UserKind
    people: int
    baseline: str
