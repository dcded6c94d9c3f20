"""The catalogue, and the strategies that run over it."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypedDict

from critlab.options.reading import FileOptions
from critlab.options.values import Inputs, Numbers
from critlab.strategy import Strategy


class EngineOptions(TypedDict, total=False):
    id: str
    features: Mapping[str, Mapping[str, object]]
    bad_cells: Literal["refuse", "missing"]
    strategies: Mapping[str, Mapping[str, object]]
    k: Numbers
    min_support: Numbers
    max_size: Numbers
    alpha: Numbers
    history: Inputs
    seed: int


class StrategyOptions(EngineOptions, total=False):
    strategy: str | Strategy | Iterable[str | Strategy]


class RecommenderOptions(FileOptions, EngineOptions, total=False):
    pass


class ServeOptions(FileOptions, StrategyOptions, total=False):
    trial: Mapping[str, object]
