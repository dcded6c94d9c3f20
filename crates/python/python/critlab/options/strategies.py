"""The catalogue, and the strategies that run over it."""

from collections.abc import Mapping
from typing import TypedDict

from critlab.options.values import Inputs, Names, Numbers


class StrategyOptions(TypedDict, total=False):
    id: str
    features: Mapping[str, Mapping[str, object]]
    strategy: Names
    strategies: Mapping[str, Mapping[str, object]]
    k: Numbers
    min_support: Numbers
    max_size: Numbers
    alpha: Numbers
    history: Inputs
    seed: int
