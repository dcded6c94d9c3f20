"""The keywords of `analyse` and `power`."""

from collections.abc import Mapping, Sequence
from typing import Literal

from critlab.options.figures import FigureOptions
from critlab.options.reading import LogOptions
from critlab.options.values import Names


class AnalyseOptions(LogOptions, FigureOptions, total=False):
    focus: str
    by: Names
    factors: Mapping[str, Mapping[str, Sequence[str]]]
    sessions: Literal["accepted", "all"]
    baseline: str
    metric: Names


class PowerOptions(LogOptions, total=False):
    effect: float | str
    power: float | str
    sessions_per_user: float
    sessions: Literal["accepted", "all"]
