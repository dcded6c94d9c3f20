"""How files and logs are read."""

from collections.abc import Mapping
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
    parts: bool
    turns: str
    only_rows: Conditions
    dates: Literal["day-first", "month-first"]
    skip_invalid: bool
    where: Conditions
    exclude_user: Ids
    exclude_session: Ids
    keep_ids: bool
