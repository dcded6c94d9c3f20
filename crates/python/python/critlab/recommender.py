"""Any strategy, stepped by hand."""

from functools import cached_property
from typing import TYPE_CHECKING, Unpack

from critlab._critlab import Session
from critlab.options import Input, RecommenderOptions, check_keywords, open_study
from critlab.strategy import Strategy

if TYPE_CHECKING:
    import pandas as pd


class Recommender:
    """A catalogue under one strategy, for a simulated user or an interface of one's own."""

    def __init__(
        self, catalogue: Input, strategy: str | Strategy = "incremental", **options: Unpack[RecommenderOptions]
    ) -> None:
        check_keywords("Recommender", options, RecommenderOptions)
        self._native = open_study(None, catalogue, {**options, "strategy": strategy}).recommender()

    @cached_property
    def catalogue(self) -> "pd.DataFrame":
        """The features as critlab read them, indexed by id."""
        return self._native.catalogue()

    def session(self, item: str | int) -> Session:
        """A session that shows this item first."""
        return self._native.session(str(item))
