"""The keywords of `analyse` and `power`."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from critlab.options.figures import FigureOptions
from critlab.options.reading import LogOptions
from critlab.options.values import Ids, Names


class Scale(TypedDict, total=False):
    items: Names
    reversed: Names
    range: Sequence[float]


class AnswerOptions(TypedDict, total=False):
    scales: Mapping[str, Scale]
    answer: Mapping[str, float] | Names
    no_answer: Mapping[str, Ids] | Ids


class AnalyseOptions(LogOptions, FigureOptions, AnswerOptions, total=False):
    focus: str
    by: Names
    factors: Mapping[str, Mapping[str, Sequence[str]]]
    sessions: Literal["accepted", "all"]
    baseline: str
    metric: Names
    within: int | Sequence[int]
    covariate: Names
    moderator: Names


class PowerOptions(LogOptions, AnswerOptions, total=False):
    measure: str
    effect: float | str
    power: float | str
    sessions_per_user: float
    sessions: Literal["accepted", "all"]
