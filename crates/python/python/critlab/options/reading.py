"""How files and logs are read."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from critlab.options.values import Conditions, Ids, Inputs, Pairs, Path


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
    join_key: str | Sequence[str]
    parts: bool
    turns: str
    only_rows: Conditions
    dates: Literal["day-first", "month-first"]
    time_unit: Literal["days", "hours", "minutes", "s", "ms", "us", "ticks", "ns"]
    time_format: str
    stop_at_ending: bool
    skip_invalid: bool
    where: Conditions
    exclude_user: Ids
    exclude_user_where: Conditions
    exclude_session: Ids
    keep_ids: bool
