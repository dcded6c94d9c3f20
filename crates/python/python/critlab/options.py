"""The command line's options as keywords: `--skip-invalid` is `skip_invalid`, and `--from` is `from_`."""

import json
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from critlab import _critlab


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


class FileOptions(TypedDict, total=False):
    config: Path
    delimiter: str
    encoding: str
    sheet: str
    decimal: Literal["point", "comma"]
    confidence: float


class LogOptions(FileOptions, total=False):
    from_: Literal["critlab", "entree"]
    column: Pairs
    action: Pairs
    words: Mapping[str, str]
    separator: str
    join: Inputs
    parts: bool
    turns: str
    only_rows: Conditions
    dates: Literal["day-first", "month-first"]
    skip_invalid: bool
    where: Conditions
    exclude_user: Ids
    exclude_session: Ids
    keep_ids: bool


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


class AnalyseOptions(LogOptions, total=False):
    focus: str
    by: Names
    factors: Mapping[str, Mapping[str, Sequence[str]]]
    sessions: Literal["accepted", "all"]
    baseline: str
    metric: Names


class ReplayOptions(LogOptions, StrategyOptions, total=False):
    mode: Literal["steps", "outcomes"]
    plays: int


class SimulateOptions(FileOptions, StrategyOptions, total=False):
    sessions: int
    leave_one_out: bool
    slip: float
    compound: float
    limit: int
    user_kind: Literal["exact", "largest-first", "content", "changing"]
    baseline: str


class PowerOptions(LogOptions, total=False):
    effect: float | str
    power: float | str
    sessions_per_user: float
    sessions: Literal["accepted", "all"]


def _each(inputs: Any) -> list[object]:
    each: list[Any] = [] if inputs is None else list(inputs) if isinstance(inputs, list | tuple) else [inputs]
    # A Polars frame copies itself into one chunk before it streams; as a struct it streams as it is.
    return [own.to_struct() if hasattr(type(own), "to_struct") else own for own in each]


def _plain(value: Any) -> object:
    """NumPy and pandas values, sets and ranges, as JSON can hold them."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def open_study(logs: object, catalogue: object, options: Mapping[str, Any]) -> _critlab.Study:
    rest = dict(options)
    joins, history = _each(rest.pop("join", None)), _each(rest.pop("history", None))
    config = rest.pop("config", None)
    return _critlab.Study(_each(logs), catalogue, joins, history, config, json.dumps(rest, default=_plain))
