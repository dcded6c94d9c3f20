"""The types of the values that keywords take."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, TypeAlias


class ArrowTable(Protocol):
    """A pandas, Polars or PyArrow table, or any other with the Arrow stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = ...) -> object: ...


Path: TypeAlias = str | PathLike[str]
Input: TypeAlias = Path | ArrowTable
Inputs: TypeAlias = Input | Sequence[Input]
Names: TypeAlias = str | Iterable[str]
Ids: TypeAlias = str | int | Iterable[str | int]
Pairs: TypeAlias = Mapping[str, str] | Names
Conditions: TypeAlias = Mapping[str, Ids] | Names
Numbers: TypeAlias = float | Iterable[float]
