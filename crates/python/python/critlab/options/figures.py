"""How charts and tables look: their width, and each group's label, colour and place."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from critlab.options.values import Names, Pairs


class FigureOptions(TypedDict, total=False):
    width: float
    label: Pairs
    colour: Pairs
    order: Names


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _levels(table: Any, column: str) -> Iterable[object]:
    """The levels of a column that is an ordered category, or none."""
    # A library that was never imported cannot have made the table.
    pandas, polars, pyarrow = (sys.modules.get(name) for name in ("pandas", "polars", "pyarrow"))
    if pandas and isinstance(table, pandas.DataFrame):
        for name, dtype in table.dtypes.items():
            if str(name).lower() == column and isinstance(dtype, pandas.CategoricalDtype) and dtype.ordered:
                return list(dtype.categories)
    elif polars and isinstance(table, polars.DataFrame):
        for name, dtype in table.schema.items():
            if name.lower() == column and isinstance(dtype, polars.Enum):
                return list(dtype.categories)
    elif pyarrow and isinstance(table, pyarrow.Table):
        for field, values in zip(table.schema, table.columns, strict=True):
            if field.name.lower() == column and pyarrow.types.is_dictionary(field.type) and field.type.ordered:
                return [level for chunk in values.chunks for level in chunk.dictionary.to_pylist()]
    return []


def with_category_order(logs: object, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with an `order` from the ordered categories that make the groups unless they have one."""
    pairs = options.get("column") or {}
    roles = pairs if isinstance(pairs, Mapping) else dict(pair.partition("=")[::2] for pair in _listed(pairs))
    # The levels of a column of ids must not reach the report's list of settings.
    ids = {"user", "session", roles.get("user"), roles.get("session")}
    names = [name for name in _listed(options.get("by")) or ["strategy"] if isinstance(name, str) and name not in ids]
    columns = [roles.get(name, name).strip().lower() for name in names]
    tables = _listed(logs) + _listed(options.get("join"))
    levels = [str(level) for column in columns for table in tables for level in _levels(table, column)]
    if not levels or options.get("order") is not None:
        return dict(options)
    return {**options, "order": list(dict.fromkeys(levels))}
