"""Makes the tables that users pass ready for the native module. A column of an odd type must not fail the call."""

import json
import sys
from typing import Any


def each_input(inputs: Any) -> list[object]:
    if inputs is None:
        return []
    return list(inputs) if isinstance(inputs, list | tuple) else [inputs]


def as_arrow(table: Any) -> object:
    """The same table, in a form whose Arrow stream can be read. The native module calls this on every table."""
    # These libraries are slow to import, and a table can be theirs only if they are loaded already.
    if "pandas" in sys.modules and isinstance(table, sys.modules["pandas"].DataFrame):
        return _from_pandas(table)
    if "polars" in sys.modules and isinstance(table, sys.modules["polars"].DataFrame):
        return _from_polars(table)
    return table


def _from_pandas(frame: Any) -> object:
    """An index becomes columns. If it has one level, the metadata names it, as in the Parquet that pandas writes."""
    import pandas as pd
    import pyarrow as pa

    names = [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    arrays = [_array(values) for _, values in frame.items()]
    index = frame.index
    levels: list[object] = []
    for level, name in enumerate(index.names):
        is_named = name is not None and str(name) not in names
        if isinstance(index, pd.RangeIndex) and not is_named:
            levels.append({"kind": "range", "name": None, "start": index.start, "stop": index.stop, "step": index.step})
        else:
            names.append(str(name) if is_named else f"__index_level_{level}__")
            arrays.append(_array(index.get_level_values(level)))
            levels.append(names[-1])
    return pa.Table.from_arrays(arrays, names=names, metadata={"pandas": json.dumps({"index_columns": levels})})


def _array(values: Any) -> object:
    import pandas as pd
    import pyarrow as pa

    filled = (value for value in values if pd.isna(value) is not True)
    # Arrow would store a period as its ordinal, and would give dicts a column for every key that any of them has.
    holds_dicts = values.dtype == object and isinstance(next(filled, None), dict)
    if holds_dicts or isinstance(values.dtype, pd.PeriodDtype):
        return _texts(values)
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        return _texts(values)


def _from_polars(frame: Any) -> object:
    pl = sys.modules["polars"]
    for name, kind in frame.schema.items():
        # Arrow has no such types, or lays them out otherwise.
        if kind == pl.Object or any(word in repr(kind) for word in ["Null", "Int128"]):
            texts = pl.Series(name, _texts(frame[name].to_list()))
            frame = frame.with_columns(texts)
    # A frame copies itself into one chunk before it streams; as a struct it streams as it is.
    return frame.to_struct()


def _texts(values: Any) -> object:
    import pandas as pd
    import pyarrow as pa

    return pa.array([None if pd.isna(value) is True else _text(value) for value in values], pa.large_string())


def _text(value: object) -> str:
    """A cell as the readers would spell it in a column of its own type."""
    if isinstance(value, dict):
        return json.dumps({str(key): item for key, item in value.items()}, default=str, skipkeys=True)
    if isinstance(value, list):
        holds_dicts = any(isinstance(item, dict) for item in value)
        return json.dumps(value, default=str, skipkeys=True) if holds_dicts else " & ".join(map(str, value))
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value)
